import { fstatSync, openSync } from 'node:fs'
import { isatty } from 'node:tty'

/** The devices behind standard input, output and error. */
const WINDOWS_CONSOLE = ['\\\\.\\CONIN$', '\\\\.\\CONOUT$', '\\\\.\\CONOUT$']

/** The standard streams for a program that is to run in this terminal. */
export function terminalStreams(): number[] {
  return process.platform === 'win32' && process.versions.electron ? reopened(WINDOWS_CONSOLE) : [0, 1, 2]
}

/**
 * Opens the console again for each stream that is neither a file nor a pipe. On Windows, Electron joins the console of
 * the batch file that runs it, but gets no input from it and an output that no program takes for a terminal.
 */
export function reopened(devices: string[]): number[] {
  return devices.map((device, descriptor) => {
    if (isatty(descriptor) || isRedirected(descriptor)) return descriptor
    try {
      // A program can change the console's mode only through a handle that both reads and writes.
      return openSync(device, 'r+')
    } catch {
      // There is no console.
      return descriptor
    }
  })
}

function isRedirected(descriptor: number): boolean {
  try {
    return !fstatSync(descriptor).isCharacterDevice()
  } catch {
    // libuv takes a console handle that cannot read for a file, and fails to describe it.
    return false
  }
}
