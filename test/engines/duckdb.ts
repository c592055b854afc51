import { DuckDBInstance } from '@duckdb/node-api';
import { cellOf, type Engine } from './engine';

let closeEarlier: (() => void) | undefined;

export const duckdb: Engine = {
  dialect: 'duckdb',
  async fresh() {
    closeEarlier?.();
    const instance = await DuckDBInstance.create(':memory:', { threads: '1', autoinstall_known_extensions: 'false' });
    const connection = await instance.connect();
    closeEarlier = () => {
      connection.closeSync();
      instance.closeSync();
    };
    return {
      run: async (script) => void (await connection.run(script)),
      rows: async (query) => (await connection.runAndReadAll(query)).getRows().map((row) => row.map(cellOf)),
    };
  },
};
