import { query } from 'chdb';
import { cellOf, type Engine } from './engine';

export const clickhouse: Engine = {
  dialect: 'clickhouse',
  async fresh() {
    const rows = async (sql: string) => {
      const { data } = JSON.parse(query(sql, 'JSONCompact')) as { data: unknown[][] };
      return data.map((row) => row.map(cellOf));
    };
    query('USE default');
    const databases = await rows(`SELECT name FROM system.databases WHERE engine = 'Atomic' AND name != 'default'`);
    for (const [name] of databases) query(`DROP DATABASE "${name}" SYNC`);
    for (const [name] of await rows('SELECT name FROM system.settings WHERE changed')) {
      query(`SET ${name} = DEFAULT`);
    }
    // EXCHANGE TABLES needs an Atomic database, as a server's are.
    query('CREATE DATABASE test ENGINE = Atomic; USE test');
    return { run: async (script) => void query(script), rows };
  },
};
