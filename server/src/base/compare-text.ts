/** By code unit, so that an order is the same in every locale. */
export const compareText = (a: string, b: string): number => Number(a > b) - Number(a < b);
