// Wine starts its desktop as a child of the first program that needs one, and so it could land in the job of a test's
// child. This starts it first, with a driver that draws nothing, so that programs can also open windows.
import { execFileSync } from 'node:child_process'
import koffi from 'koffi'
import { isWine } from '../support/systems.ts'

export function setup() {
  if (!isWine) return
  execFileSync('reg.exe', ['add', 'HKCU\\Software\\Wine\\Drivers', '/v', 'Graphics', '/d', 'null', '/f'])
  koffi.load('user32.dll').func('void *GetDesktopWindow()')()
}
