import { openSync, closeSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { holdInWrapper } from '../../src/main/hosts/posix.ts'
import { start } from '../support/child.ts'
import { defer } from '../support/clean-up.ts'
import { tempFolder } from '../support/temp-folder.ts'

function hold(file, args, { fd = 0, env = {}, stdio = ['pipe', 'pipe', 'pipe'] } = {}) {
  const held = holdInWrapper({ file, args, cwd: '/', env }, fd)
  const child = start(held.file, held.args, { env: held.env, stdio })
  return { ...child, input: child.process.stdio[fd], release: held.release }
}

describe.skipIf(process.platform === 'win32')('The wrapper', () => {
  test('becomes the command, with its own PID, and leaves it the input after the release', async () => {
    const { input, release, ended, pid } = hold('/bin/sh', ['-c', 'echo $$; /bin/cat; exit 7'])
    input.end(`${release}first line\n`)
    expect(await ended).toMatchObject({ code: 7, stdout: `${pid}\nfirst line\n` })
  })

  test('runs nothing when its pipe closes instead', async () => {
    const { input, ended } = hold('/bin/echo', ['ran'])
    input.end()
    expect(await ended).toMatchObject({ code: 125, stdout: '' })
  })

  test('closes its pipe and every inherited descriptor, also above 9', async () => {
    const inherited = openSync('/dev/null', 'r')
    defer(() => closeSync(inherited))
    const stdio = ['ignore', 'pipe', 'pipe', 'pipe', ...Array(9).fill(inherited)]
    const script = 'for fd in 1 3 4 12; do if [ -e /dev/fd/$fd ]; then echo $fd; fi; done'
    const { input, release, ended } = hold('/bin/sh', ['-c', script], { fd: 3, stdio })
    input.end(release)
    expect(await ended).toMatchObject({ code: 0, stdout: '1\n' })
  })

  test("is not changed by the user's start-up file or exported functions", async () => {
    const BASH_ENV = join(tempFolder(), 'profile')
    writeFileSync(BASH_ENV, 'echo profile')
    const { input, ended } = hold('/bin/echo', ['ran'], { env: { BASH_ENV, 'BASH_FUNC_read%%': '() { true; }' } })
    input.end()
    expect(await ended).toMatchObject({ code: 125, stdout: '' })
  })

  test('names a program that is missing, even one that looks like an option', async () => {
    const { input, release, ended } = hold('-l', [])
    input.end(release)
    expect(await ended).toMatchObject({ code: 127, stderr: expect.stringContaining('-l: not found') })
  })
})
