// Nothing here is timed: without its bound, each piece of output takes far longer than a test may.
import { Terminal } from '@xterm/headless'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { HeadlessScreen } from '../../../src/main/panes/screen/headless-screen.ts'
import { unpackScreen } from '../../../src/main/panes/screen/saved-screen.ts'
import { DARK_THEME } from '../../../src/shared/terminal/themes.ts'
import { appearanceOf, pageTerminal, pieces, sizes } from './fixtures.ts'

const SIZE = { cols: 80, rows: 24 }
const HUGE = 999_999_999

/** IL, DL, SU, SD in both its forms, REP, ICH, DCH, ECH, CHT, CBT, SL, SR, DECIC and DECDC. */
const COUNTED = [...'LMST^b@PXIZ', ' @', ' A', "'}", "'~"]

const screenOf = (saved = null) => new HeadlessScreen(SIZE, saved, () => DARK_THEME)
const link = (address, text, id = '') => `\x1b]8;${id};${address}\x07${text}\x1b]8;;\x07`
const addressesIn = (snapshot) => [...snapshot.matchAll(/\x1b\]8;;([^\x07]+)\x07/g)].map(([, address]) => address)

test('no control sequence holds up either terminal, however large its numbers', async () => {
  const finals = Array.from({ length: 63 }, (_, at) => String.fromCharCode(0x40 + at))
  const output = ['', '?', '>', '=']
    .flatMap((prefix) => ['', ...' !"$\''].map((between) => `x\x1b[${prefix}${HUGE};${HUGE}${between}`))
    .flatMap((opening) => finals.map((final) => opening + final))
    .join('')
  const [screen, page] = [screenOf(), pageTerminal()]
  await Promise.all([screen.write(`${output}\x1bcalive`), page.apply(`${output}\x1bcalive`)])
  expect([await screen.read(), page.terminal.buffer.active.getLine(0).translateToString(true)]).toEqual([
    'alive',
    'alive',
  ])
})

test('a large count leaves the screen as it is in a terminal that counts all the way', async () => {
  const before = fc.array(pieces, { maxLength: 15 }).map((all) => all.join('').replace(/[^\0-\x7f日本語]/gu, ''))
  const sequence = fc.tuple(
    fc.constantFrom('', '\x1b[4h', '\x1b[?7l'),
    fc.constantFrom('x', '日'),
    fc.integer({ min: 0, max: 600 }),
    fc.oneof(fc.constant('b'), fc.constantFrom(...COUNTED)),
  )
  const visible = (terminal) => {
    const { rows, cursor } = appearanceOf(terminal, false)
    return { rows: rows.slice(-terminal.rows), cursor }
  }
  const property = fc.asyncProperty(sizes, before, sequence, async (size, earlier, [mode, last, count, final]) => {
    const output = `${earlier}${mode}${last}\x1b[${count}${final}end`
    const [bounded, plain] = [pageTerminal(), new Terminal({ allowProposedApi: true, logLevel: 'off' })]
    plain.resize(size.cols, size.rows)
    await Promise.all([bounded.apply(size, output), new Promise<void>((resolve) => plain.write(output, resolve))])
    expect(visible(bounded.terminal)).toEqual(visible(plain))
  })
  await fc.assert(property, { seed: 15, numRuns: 600 })
})

test('a character that is repeated a billion times ends in the right column', async () => {
  const screen = screenOf()
  await screen.write(`x\x1b[${HUGE + 7}b!`)
  expect((await screen.lastRows(24)).replaceAll('\n', '')).toMatch(/^x+!$/)
  expect((await screen.write('\x1b[6n')).replies).toBe(`\x1b[24;${((HUGE + 9) % 80) + 1}R`)
})

test('a cell cannot be grown without end by repeating what joins it', async () => {
  const screen = screenOf()
  await screen.write(`\u1100${'\x1b[2000b\u1100'.repeat(10)}\r\ne${'\u0301'.repeat(100_000)}\x1b[2000b`)
  expect((await screen.read()).length).toBeLessThan(125_000)
})

test.for([
  ['a row each', (at) => `${link(`http://a/${at}`, 'a')}${at % 4 === 3 ? '\r\n' : ' '}`, 40_000 - 4],
  ['one id', (at) => `${link('http://a/', 'a', 'id=one')}${at % 4 === 3 ? '\r\n' : ' '}`, 1],
  ['one cell', (at) => `\r${link(`http://a/${at}`, 'a')}`, 1],
])('links by the hundred thousand are printed, scrolled out, saved and restored: %s', async ([, nth, least]) => {
  const output = Array.from({ length: 120_000 }, (_, at) => nth(at)).join('')
  const [screen, page] = [screenOf(), pageTerminal()]
  await screen.write(output)
  const snapshot = await screen.snapshot(true)
  const addresses = addressesIn(snapshot)
  expect(addresses.length).toBeGreaterThanOrEqual(least)
  expect(addresses.at(-1)).toBe(addressesIn(nth(119_999).replace('id=one', ''))[0])
  await page.apply(snapshot)
  // xterm visits every marker at each line that scrolls out.
  expect(page.terminal.markers).toHaveLength(0)
  const restored = screenOf(unpackScreen((await screen.save()).bytes))
  expect(addressesIn(await restored.snapshot(true)).slice(-1000)).toEqual(addresses.slice(-1000))
})

test('a link over many rows is in a snapshot once, and an address past the limit is only text', async () => {
  const [screen, address] = [screenOf(), `http://a/${'b'.repeat(8000)}`]
  await screen.write(link(address, 'row\r\n'.repeat(500)) + link(address.repeat(2), 'too long'))
  expect(addressesIn(await screen.snapshot(true)).map(({ length }) => length)).toEqual([address.length])
  expect(await screen.read()).toMatch(/row\ntoo long$/)
})
