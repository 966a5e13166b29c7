import { afterEach, beforeEach, expect, it, vi } from 'vitest'

let OutputPacer

beforeEach(async () => {
  // The module remembers the last key, by a clock that each test starts again.
  vi.resetModules()
  ;({ OutputPacer } = await import('../../src/renderer/terminal/output-pacer.ts'))
  vi.useFakeTimers()
})
afterEach(() => vi.useRealTimers())

/** A terminal that parses so many characters a millisecond, one write after another. */
function paced(rate) {
  const slices = []
  let free = 0
  const write = (text, parsed) => {
    free = Math.max(free, performance.now()) + Math.ceil(text.length / rate)
    if (text) slices.push(text)
    setTimeout(() => parsed(), free - performance.now())
  }
  return { slices, pacer: new OutputPacer({ write }) }
}

const FLOOD = Array.from({ length: 300_000 }, (_, at) => `${at}\n`).join('')
const longest = (slices) => Math.max(...slices.map(({ length }) => length))

it('passes every character on in order, in longer slices the faster its terminal parses', async () => {
  const [slow, fast] = [paced(1000), paced(10_000)]
  await Promise.all([slow.pacer.write(FLOOD), fast.pacer.write(FLOOD), vi.runAllTimersAsync()])
  for (const { slices } of [slow, fast]) expect(slices.join('') === FLOOD).toBe(true)
  expect(slow.slices.at(-2).length).toBeCloseTo(40_000, -4)
  expect(longest(fast.slices)).toBeGreaterThan(300_000)
})

it('stands back, and then keeps its slices short, while the user types in another pane', async () => {
  const [flooded, typed] = [paced(2000), paced(2000)]
  typed.pacer.typed()
  const writes = [flooded.pacer.write(FLOOD), typed.pacer.write('a')]
  expect([flooded.slices, typed.slices]).toEqual([[], ['a']])
  await Promise.all([...writes, vi.runAllTimersAsync()])
  expect(longest(flooded.slices)).toBeLessThan(10_000)
  expect(flooded.slices.join('') === FLOOD).toBe(true)
})
