import fc from 'fast-check'
import { expect, test } from 'vitest'
import { startOfUnfinishedEscape } from '../../../src/main/panes/screen/escapes.ts'
import { HeadlessScreen } from '../../../src/main/panes/screen/headless-screen.ts'
import { unpackScreen } from '../../../src/main/panes/screen/saved-screen.ts'
import { textOfRows } from '../../../src/shared/terminal/screen-text.ts'
import { DARK_THEME } from '../../../src/shared/terminal/themes.ts'
import { appearanceOf, pageTerminal, pieces, sizes } from './fixtures.ts'

const SEEDED = { seed: 12, numRuns: Number(process.env.TENDER_TEST_SCREENS ?? 400) }

const outputs = fc.array(pieces, { maxLength: 25, size: 'max' }).map((all) => all.join(''))
const histories = fc.array(fc.tuple(sizes, outputs), { minLength: 1, maxLength: 3 })

const screenOf = (size = { cols: 80, rows: 24 }, saved = null) => new HeadlessScreen(size, saved, () => DARK_THEME)

const trimmed = (text) => text.replace(/ +$/gm, '').trimEnd()

/** A screen, and a terminal that has followed it from the start. */
async function lived(history) {
  const [screen, follower] = [screenOf(), pageTerminal()]
  for (const [size, output] of history) {
    await Promise.all([screen.resize(size), screen.write(output), follower.apply(size, output)])
  }
  return { screen, follower, size: history.at(-1)[0] }
}

test('a terminal that attaches by a snapshot looks as one that followed from the start, and goes on alike', async () => {
  const property = fc.asyncProperty(histories, outputs, outputs, async (history, stale, later) => {
    const { screen, follower, size } = await lived(history)
    const attached = pageTerminal()
    await attached.apply(stale, size, await screen.snapshot(true))
    expect(appearanceOf(attached.terminal)).toEqual(appearanceOf(follower.terminal))
    // A first row that goes on from one which has scrolled away cannot be drawn as wrapped, and may yet be pushed down.
    const { normal, active } = follower.terminal.buffer
    const withWraps = !normal.getLine(0).isWrapped && !active.getLine(0).isWrapped
    await Promise.all([attached.apply(later), follower.apply(later)])
    expect(appearanceOf(attached.terminal, withWraps)).toEqual(appearanceOf(follower.terminal, withWraps))
    expect([attached.answers, follower.answers]).toEqual([[], []])
  })
  await fc.assert(property, SEEDED)
})

test('a restored screen reads as its normal buffer did', async () => {
  const property = fc.asyncProperty(histories, async (history) => {
    const { screen, follower, size } = await lived(history)
    const restored = screenOf(size, unpackScreen((await screen.save()).bytes))
    const before = textOfRows(follower.terminal.buffer.normal, size.cols, 0)
    expect(trimmed(await restored.read())).toBe(trimmed(before))
  })
  await fc.assert(property, SEEDED)
})

test('stored raw output is shown, and its queries, titles and modes are not taken up', async () => {
  const text = 'kept\r\n\x1b[6n\x1b]0;old\x07\x1b[?2004h\x1b[?1049hpager\x1b]9;cut'
  const screen = screenOf(undefined, { size: { cols: 80, rows: 24 }, text })
  expect(await screen.write('new')).toEqual({ replies: '', signals: [] })
  expect([await screen.read(), (await screen.visible()).wantsBracketedPaste]).toEqual(['kept\n\nnew', false])
})

test('a snapshot keeps links, and the colours that a program has set', async () => {
  const screen = screenOf()
  await screen.write('\x1b]8;;http://a/\x07link\x1b]8;;\x07 plain\x1b]11;#102030\x07')
  expect(await screen.snapshot(true)).toMatch(
    /\x1b\]8;;http:\/\/a\/\x07link.*\x1b\]8;;\x07 plain.*\x1b\]11;#102030\x07/s,
  )
})

test('colour queries are answered from the theme, or with what the program has set', async () => {
  const screen = screenOf()
  const answer = async (text) => (await screen.write(text)).replies.replaceAll('\x1b', '^')
  expect(await answer('\x1b]10;?;?\x07')).toBe('^]10;rgb:dcdc/dfdf/e6e6^\\^]11;rgb:1717/1818/1d1d^\\')
  expect(await answer('\x1b]4;9;?;196;?;232;?\x07')).toBe(
    '^]4;9;rgb:ffff/9f9f/9f9f^\\^]4;196;rgb:ffff/0000/0000^\\^]4;232;rgb:0808/0808/0808^\\',
  )
  expect(await answer('\x1b]11;#010203\x07\x1b]11;?\x07')).toBe('^]11;rgb:0101/0202/0303^\\')
  expect(await answer('\x1b]111\x07\x1b]11;?\x07')).toBe('^]11;rgb:1717/1818/1d1d^\\')
})

test.each(['🫠', '🥲', '🪄', '👍🏽', '🇯🇵', '👩‍💻', '❤️', '日'])('%s takes two columns', async (character) => {
  expect((await screenOf().write(`${character}\x1b[6n`)).replies).toBe('\x1b[1;3R')
})

test('no control sequence is answered by the page, and no other keyboard protocol is offered', async () => {
  const finals = Array.from({ length: 63 }, (_, at) => String.fromCharCode(0x40 + at))
  const output = ['', '?', '>', '=', '<']
    .flatMap((prefix) => ['', 1, 5, 6, 14, 18, 996].map((number) => `\x1b[${prefix}${number}`))
    .flatMap((opening) => ['', '$'].flatMap((between) => finals.map((final) => opening + between + final)))
  const page = pageTerminal()
  await page.apply(output.join(''))
  expect(page.answers).toEqual([])
  expect((await screenOf().write('\x1b[>1u\x1b[?u\x1b[?9001h\x1b[?9001$p')).replies).toBe('\x1b[?9001;0$y')
})

test('a snapshot keeps the style of an underline', async () => {
  const screen = screenOf()
  await screen.write('\x1b[4ma\x1b[4:3mb\x1b[24mc')
  expect(await screen.snapshot(true)).toContain('\x1b[0;4:1ma\x1b[0;4:3mb\x1b[0mc')
})

test('a snapshot keeps the modes that were saved with the cursor', async () => {
  const [screen, page] = [screenOf(), pageTerminal()]
  await screen.write('\x1b[?6h\x1b[?7l\x1b7\x1b[?6l\x1b[?7h')
  await page.apply(await screen.snapshot(true))
  expect(page.terminal.modes).toMatchObject({ originMode: false, wraparoundMode: true })
  await page.apply('\x1b8')
  expect(page.terminal.modes).toMatchObject({ originMode: true, wraparoundMode: false })
})

test('a flood of signals is cut down to the last of each type', async () => {
  const { signals } = await screenOf().write(
    `\x1b]7501;state=done\x07${'\x07\x1b]0;t\x07'.repeat(5000)}\x1b]0;last\x07`,
  )
  expect([signals[0], signals.at(-1)]).toEqual([
    { type: 'report', state: 'done', message: '' },
    { type: 'title', text: 'last' },
  ])
  expect(signals.length).toBeLessThan(20)
})

test('output that is cut anywhere is passed on up to the start of the sequence that was cut', () => {
  const property = fc.property(fc.array(pieces), pieces, fc.nat(), (whole, last, at) => {
    const [before, cut] = [whole.join(''), last.slice(0, at % (last.length + 1))]
    const isUnfinished = cut.startsWith('\x1b') && cut !== last
    expect(startOfUnfinishedEscape(before + cut)).toBe(before.length + (isUnfinished ? 0 : cut.length))
  })
  fc.assert(property, { seed: 12, numRuns: 3000 })
})

test('"erase above" in the last cell erases the screen, and what follows it is shown', async () => {
  const screen = screenOf({ cols: 4, rows: 2 })
  await screen.write('aaaaaaa\x1b[1Jb')
  expect((await screen.read()).trim()).toBe('b')
})

test.each([
  ['wraps', ''],
  ['fish breaks by itself', '\r\n'],
  ['changes its colour', '\x1b[31m'],
])('a secret that %s is not saved', async (_, between) => {
  const [screen, key] = [screenOf(), `sk-${'abcdefghij'.repeat(10)}`]
  await screen.write(`K=${key.slice(0, 78)}${between}${key.slice(78)}\x1b[m claude\r\n`)
  const restored = screenOf(undefined, unpackScreen((await screen.save([key])).bytes))
  expect((await restored.read()).replaceAll('\n', '')).toContain(`K=${'•'.repeat(key.length)} claude`)
})
