/** A selector that cannot be read. The message is for the user. */
export class SelectionError extends Error {}
