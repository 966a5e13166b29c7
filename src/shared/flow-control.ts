/** The bounds of a terminal's credit: how many characters the pty may be ahead of what it has parsed. */
export const CREDIT = { least: 50_000, most: 2_000_000 }
