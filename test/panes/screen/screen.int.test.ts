import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ScreenThread } from '../../../src/main/panes/screen/screen-thread.ts'
import { Screen } from '../../../src/main/panes/screen/screen.ts'
import { UNSEEN } from '../../../src/shared/terminal/following.ts'
import { screenText } from '../../../src/shared/terminal/screen-text.ts'
import { defer } from '../../support/clean-up.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { pageTerminal, pieces, QUERIES, sizes, squeezed } from './fixtures.ts'

const WORKER = join(import.meta.dirname, '../../../out/main/screen-worker.cjs')
const NEVER = new AbortController().signal

function threadOf(script = WORKER) {
  const thread = new ScreenThread(script)
  defer(() => thread.close())
  return thread
}

function viewerOf(screen) {
  const page = pageTerminal()
  let place = UNSEEN
  async function step() {
    const next = await screen.follow(place, NEVER)
    await page.apply(...next.updates)
    return (place = next)
  }
  return { ...page, step }
}

test('whenever a page attaches, and wherever output is cut, it reads as the screen does and each query has one answer', async () => {
  const thread = threadOf()
  const steps = fc.array(
    fc.oneof(
      { weight: 8, arbitrary: fc.record({ piece: pieces, cutAt: fc.nat(), snapshotInCut: fc.boolean() }) },
      { weight: 1, arbitrary: fc.record({ size: sizes }) },
    ),
    { maxLength: 20, size: 'max' },
  )
  const property = fc.asyncProperty(sizes, steps, async (size, all) => {
    const screen = new Screen(thread, size, null)
    let replies = ''
    screen.on('reply', (text) => (replies += text))
    const viewers = [viewerOf(screen)]
    for (const step of all) {
      if ('size' in step) screen.resize(step.size)
      if (!('piece' in step)) continue
      const at = step.piece.startsWith('\x1b') ? step.cutAt % step.piece.length : 0
      screen.write(step.piece.slice(0, at))
      if (step.snapshotInCut && at > 0) {
        // Clearing an empty scrollback makes every viewer take a snapshot.
        screen.clear(false)
        viewers.push(viewerOf(screen))
        await viewers.at(-1).step()
      }
      screen.write(step.piece.slice(at))
    }
    screen.write('.')
    const text = await screen.lastRows()
    for (const viewer of viewers) await viewer.step()
    expect(viewers.map(({ answers }) => answers).flat()).toEqual([])
    // A resize can bring back what an earlier one had hidden, which no snapshot holds.
    const lastResize = all.findLastIndex((step) => 'size' in step)
    const exact = all.slice(0, lastResize + 1).some((step) => step.snapshotInCut) ? viewers.slice(0, 1) : viewers
    for (const { terminal } of exact) expect(squeezed(screenText(terminal))).toBe(squeezed(text))
    const asked = all.filter(({ piece }) => QUERIES.includes(piece)).length
    expect(replies.match(/\x1b[[\]P]/g)?.length ?? 0).toBe(asked)
    screen.dispose()
  })
  await fc.assert(property, { seed: 12, numRuns: 100 })
})

test('a page that has fallen behind a flood skips to the screen, and gets the scrollback once that is over', async () => {
  const screen = new Screen(threadOf(), { cols: 100, rows: 10 }, null)
  const viewer = viewerOf(screen)
  await viewer.step()
  const lines = Array.from({ length: 9000 }, (_, at) => String(at).padStart(90, '.'))
  screen.write(lines.join('\r\n'))
  expect(screen.isBacklogged).toBe(true)
  expect(await viewer.step()).toMatchObject({ isSnapshot: true, isPartial: true })
  expect([screenText(viewer.terminal), screen.isBacklogged]).toEqual([lines.slice(-10).join('\n'), false])
  while ((await viewer.step()).isPartial);
  expect(screenText(viewer.terminal) === lines.join('\n')).toBe(true)
})

test('when the thread dies, a screen starts again from its last save, and nothing stays paused', async () => {
  const dying = join(tempFolder(), 'dying.cjs')
  const onWord = "({ a }) => { if (String(a).includes('die')) throw new Error('A bug') }"
  writeFileSync(
    dying,
    `require('node:worker_threads').parentPort.on('message', ${onWord}); require(${JSON.stringify(WORKER)})`,
  )
  const thread = threadOf(dying)
  const screen = new Screen(thread, { cols: 80, rows: 24 }, null)
  screen.write('saved')
  await screen.save()
  screen.write(`die${'.'.repeat(300_000)}`)
  await Promise.all([once(thread, 'died'), once(screen, 'backlog')])
  screen.write('again')
  expect([await screen.read(), screen.isBacklogged]).toEqual([expect.stringMatching(/^saved\s+again$/), false])
})
