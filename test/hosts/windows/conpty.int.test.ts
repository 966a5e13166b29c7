import { setImmediate } from 'node:timers/promises'
import { Terminal } from '@xterm/headless'
import { describe, expect, test, vi } from 'vitest'
import { followConPty } from '../../../src/main/panes/conpty.ts'
import { setUpTerminal } from '../../../src/shared/terminal/set-up.ts'
import { until } from '../../support/until.ts'
import { conPty } from '../stand-ins/conpty.ts'
import { hasStandIns } from '../stand-ins/systems.ts'

async function followed() {
  const console = await conPty()
  const printed = []
  const exited = followConPty(console.pty, (text) => printed.push(text), Promise.resolve())
  return { ...console, answer: await console.start(), exited, printed: () => printed.join('') }
}

describe.runIf(hasStandIns)('a ConPTY', () => {
  test('holds its program until it is released', async () => {
    const { pty, start } = await conPty()
    const [queried, release] = [Promise.withResolvers(), Promise.withResolvers()]
    const written = vi.spyOn(pty, 'write')
    void followConPty(pty, queried.resolve, release.promise)
    const answer = start()
    await queried.promise
    await setImmediate()
    expect(written).not.toHaveBeenCalled()
    release.resolve()
    expect(await answer).toMatch(/^\x1b\[\?.*c$/)
  })

  test("has its first query answered, and a program's own is left to the screen", async () => {
    const { answer, print, printed } = await followed()
    expect(answer).toMatch(/^\x1b\[\?6\d;[\d;]+c$/)
    print('\x1b[cready')
    await until(() => printed().endsWith('ready'))
    expect(printed()).toBe('\x1b[1t\x1b[?1004h\x1b[cready')
  })

  test('ends with its program, though another still holds the console', async () => {
    const { exit, exited } = await followed()
    await exit(3)
    expect(await exited).toEqual({ code: 3, signal: null })
  })

  test('has a status even if the console closes first, and then keeps no thread', async () => {
    const { pty, close, exit, exited, threadEnded } = await followed()
    const closed = new Promise((resolve) => pty.onExit(resolve))
    close()
    expect(await closed).toMatchObject({ exitCode: undefined })
    await exit(7)
    expect(await exited).toEqual({ code: 7, signal: null })
    await threadEnded
  })
})

test('on Windows, a terminal that grows loses no row when ConPTY draws its screen again', async () => {
  const terminal = new Terminal({ cols: 10, rows: 2, allowProposedApi: true })
  setUpTerminal(terminal, 'win32')
  const write = (text) => new Promise((done) => terminal.write(text, done))
  await write('1\r\n2\r\n3\r\n4')
  terminal.resize(10, 4)
  await write('\x1b[H3\x1b[K\r\n4\x1b[J')
  const { active } = terminal.buffer
  expect(Array.from({ length: active.length }, (_, row) => active.getLine(row).translateToString(true)).join('')).toBe(
    '1234',
  )
})
