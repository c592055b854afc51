import { Session } from 'chdb';
import { cellOf, type Engine } from './engine';

let server: Session | undefined;

export const clickhouse: Engine = {
  dialect: 'clickhouse',
  async fresh() {
    const session = (server ??= new Session(':memory:'));
    const rows = async (query: string) => {
      const { data } = JSON.parse(session.query(query, 'JSONCompact')) as { data: unknown[][] };
      return data.map((row) => row.map(cellOf));
    };
    session.query('USE default');
    const databases = await rows(`SELECT name FROM system.databases WHERE engine = 'Atomic' AND name != 'default'`);
    for (const [name] of databases) session.query(`DROP DATABASE "${name}" SYNC`);
    for (const [name] of await rows('SELECT name FROM system.settings WHERE changed')) {
      session.query(`SET ${name} = DEFAULT`);
    }
    // EXCHANGE TABLES needs an Atomic database, as a server's are.
    session.query('CREATE DATABASE test ENGINE = Atomic; USE test');
    return { run: async (script) => void session.query(script), rows };
  },
};
