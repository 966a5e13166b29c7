import { expect, onTestFinished, test, vi } from 'vitest'
import { foregroundOf } from '../../src/main/panes/foreground.ts'
import { LeftModes } from '../../src/main/panes/left-modes.ts'
import { RESETS } from '../../src/main/panes/screen/modes.ts'

const [PROMPT, COMMAND] = ['\x1b[?2004h% ', '\x1b[?2004l']

/** A shell on macOS, where only a name tells who has the terminal. No program but that one lives. */
function macShell() {
  vi.useFakeTimers()
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin')
  onTestFinished(() => (platform.mockRestore(), void vi.useRealTimers()))
  let [inFront, added] = ['zsh', '']
  const child = { record: { leader: { pid: 1 } }, survey: async () => ({ owned: [] }) }
  const foreground = foregroundOf('zsh', { pid: 1, foreground: () => inFront }, child, { id: 'local' })
  const modes = new LeftModes(foreground, (text) => (added += text))
  modes.noteOutput(PROMPT + COMMAND)
  /** Gives what Tender has added to the output, once it has made all its checks. */
  return async (program, output) => {
    ;[inFront, added] = [program, '']
    modes.noteOutput(output)
    await vi.advanceTimersByTimeAsync(10_000)
    return added
  }
}

test('a pipeline keeps its modes when its first program ends', async () => {
  const prints = macShell()
  await prints('find', '\x1b[?1049h\x1b[?1000h')
  expect(await prints('a program', 'fzf draws')).toBe('')
  expect(await prints('zsh', PROMPT)).toContain(RESETS.mouse + RESETS.alternateScreen)
})

test("what tput sets for a shell's function lasts until the prompt", async () => {
  const prints = macShell()
  await prints('tput', '\x1b[?1049h\x1b[?25l')
  expect(await prints('zsh', 'the function draws')).toBe('')
  expect(await prints('date', 'and so does its program')).toBe('')
  expect(await prints('zsh', PROMPT)).toContain(RESETS.hiddenCursor + RESETS.alternateScreen)
})

test.for([10, 1_000_000])('a copy of %i characters is not cut by a reset', async (length) => {
  const prints = macShell()
  await prints('tmux', '\x1b[?1000h')
  expect(await prints('copier', `\x1b]52;c;${'A'.repeat(length)}`)).toBe('')
  expect(await prints('copier', 'AAAA\x1b')).toBe('')
  expect(await prints('copier', '\\')).toContain(RESETS.mouse)
})
