import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { spawn } from 'node-pty'
import { expect, test } from 'vitest'
import { isPosix } from '../support/systems.ts'

const MODULE = pathToFileURL(join(import.meta.dirname, '../../src/cli/console-streams.ts'))
const REPORT = 'process.exit([0, 1, 2].reduce((bits, fd) => bits | (require("tty").isatty(fd) << fd), 0))'
const TENDER = `if (process.env.FSTAT_FAILS) {
    (await import('node:fs')).default.fstatSync = () => { throw new Error('EISDIR') }
    ;(await import('node:module')).syncBuiltinESMExports()
  }
  const stdio = (await import('${MODULE}')).reopened(Array(3).fill('/dev/tty'))
  process.exit((await import('node:child_process')).spawnSync(process.execPath, ['-e', '${REPORT}'], { stdio }).status)`

// /dev/null stands for the NUL that Electron is left with on Windows, and /dev/tty for the console that it has joined.
test.runIf(isPosix).each([
  ['the terminal, where Tender itself got nothing', '"$@" </dev/null >/dev/null 2>&1', 0b111],
  [
    'the terminal, where the system cannot describe its streams',
    'FSTAT_FAILS=1 "$@" </dev/null >/dev/null 2>&1',
    0b111,
  ],
  ['a pipe that Tender was given', 'echo hi | "$@" >/dev/null', 0b110],
])('a program gets %s', async (_, line, terminals) => {
  const pty = spawn('bash', ['-c', line, 'bash', process.execPath, '--input-type=module', '-e', TENDER], {})
  expect(await new Promise((resolve) => pty.onExit(resolve))).toMatchObject({ exitCode: terminals })
})
