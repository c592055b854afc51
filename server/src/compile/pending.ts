export const pending = (): never => {
  throw new Error('Not written yet.');
};
