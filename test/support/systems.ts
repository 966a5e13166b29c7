// For `test.runIf` and Playwright's `test.skip`. Mark a test only if what it checks does not exist on the other systems.

export const isLinux = process.platform === 'linux'
export const isMac = process.platform === 'darwin'
export const isWindows = process.platform === 'win32'

/** For a case that a fault of Wine's keeps from running. A test/windows/wine-*.check.ts must show that fault. */
export const isWine = process.env.TENDER_TEST_WINE === '1'

/** Has signals, sessions, permission bits, a line discipline and bash. */
export const isPosix = !isWindows

/** The name as it is, or on Windows with `_` for each character that no file may have there. */
export function legalName(name: string): string {
  return isWindows ? name.replace(/[<>:"\\|?*\x00-\x1f]/g, '_') : name
}
