import fc from 'fast-check'
import { afterEach, beforeEach, expect, it, vi } from 'vitest'
import { KEPT_CHARACTERS, PaneOutput } from '../../src/main/panes/pane-output.ts'
import { CREDIT } from '../../src/shared/flow-control.ts'

beforeEach(() => vi.useFakeTimers())
afterEach(() => vi.useRealTimers())

/** A terminal that parses only when told to. */
function view(output) {
  const terminal = { text: '', unparsed: [] }
  output.attach({
    replay: (text) => (terminal.text = text),
    output: (text, offset) => terminal.unparsed.push({ text, offset }),
  })
  terminal.parse = (count = Infinity) => {
    vi.runAllTimers()
    for (const { text, offset } of terminal.unparsed.splice(0, count)) {
      terminal.text += text
      output.acknowledge(offset)
    }
  }
  return terminal
}

it("pauses the pty while it is further ahead than the terminal's credit", () => {
  const throttle = vi.fn()
  const output = new PaneOutput(throttle)
  view(output)
  output.push('x'.repeat(CREDIT.least * 3))
  output.acknowledge(CREDIT.least, CREDIT.least)
  expect(throttle.mock.calls).toEqual([[true]])
  output.acknowledge(CREDIT.least, CREDIT.least * 2)
  expect(throttle.mock.calls).toEqual([[true], [false]])
})

it('loses and doubles nothing, and never stays paused, whenever the page is reloaded', () => {
  const move = fc.oneof(
    fc.integer({ min: 1, max: CREDIT.least / 2 }),
    fc.constantFrom('parse', 'tick', 'reload', 'crash'),
  )
  const property = fc.property(fc.array(move, { maxLength: 24, size: 'max' }), (moves) => {
    const output = new PaneOutput(() => {})
    let [terminal, written] = [view(output), '']
    for (const [at, next] of moves.entries()) {
      if (next === 'parse') terminal.parse(1)
      else if (next === 'tick') vi.runAllTimers()
      else if (next === 'reload') terminal = view(output)
      else if (next === 'crash') [terminal] = [{ parse() {}, crashed: true }, output.detach()]
      else if (!output.paused) {
        const text = String.fromCharCode(97 + at).repeat(next)
        written += text
        output.push(text)
      }
    }
    if (terminal.crashed) terminal = view(output)
    terminal.parse()
    expect([terminal.text === written, output.paused]).toEqual([true, false])
  })
  fc.assert(property, { seed: 7, numRuns: 200 })
})

it('keeps a bounded tail of a flood, and the modes that were set before it', () => {
  const output = new PaneOutput(() => {})
  const terminal = view(output)
  output.push('\x1b[?2004h\x1b[?25;1l\x1b[?25h')
  for (let chunk = 0; chunk < 50; chunk++) {
    output.push('x'.repeat(100_000))
    terminal.parse()
  }
  const { text } = view(output)
  expect(text.length).toBeLessThan(KEPT_CHARACTERS * 1.2)
  expect(text.slice(0, 20)).toBe('\x1b[?2004h\x1b[?25h\x1b[?1lx')
})
