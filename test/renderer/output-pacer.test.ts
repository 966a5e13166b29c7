import { afterEach, beforeEach, expect, it, vi } from 'vitest'
import { OutputPacer } from '../../src/renderer/terminal/output-pacer.ts'

beforeEach(() => vi.useFakeTimers())
afterEach(() => vi.useRealTimers())

/** A terminal that parses so many characters a millisecond, one write after another. */
function paced(rate) {
  const [slices, acknowledged] = [[], []]
  let free = 0
  const write = (text, parsed) => {
    free = Math.max(free, performance.now()) + Math.ceil(text.length / rate)
    if (text) slices.push(text)
    setTimeout(parsed, free - performance.now())
  }
  return { slices, acknowledged, pacer: new OutputPacer({ write }, (...both) => acknowledged.push(both)) }
}

const FLOOD = Array.from({ length: 300_000 }, (_, at) => `${at}\n`).join('')

it('passes every character on in order, and asks for more the faster its terminal parses', () => {
  const [slow, fast] = [paced(1000), paced(10_000)]
  for (const { pacer } of [slow, fast]) pacer.push(FLOOD, FLOOD.length + 7)
  vi.runAllTimers()
  for (const { slices, acknowledged } of [slow, fast]) {
    expect(slices.join('') === FLOOD).toBe(true)
    expect(acknowledged.at(-1)[0]).toBe(FLOOD.length + 7)
  }
  expect(slow.acknowledged.at(-2)[1]).toBeCloseTo(120_000, -4)
  expect(fast.acknowledged.at(-2)[1]).toBeGreaterThan(1_000_000)
})

it('stands back, and then keeps its slices short, while the user types in another pane', () => {
  const [flooded, typed] = [paced(2000), paced(2000)]
  typed.pacer.typed()
  flooded.pacer.push(FLOOD, FLOOD.length)
  typed.pacer.push('a', 1)
  expect([flooded.slices, typed.slices]).toEqual([[], ['a']])
  vi.runAllTimers()
  expect(Math.max(...flooded.slices.map(({ length }) => length))).toBeLessThan(10_000)
  expect(flooded.slices.join('') === FLOOD).toBe(true)
})
