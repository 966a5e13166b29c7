// A conversation whose work is on a stand-by that has ended goes on on that same stand-by.
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { StandBys } from '../../../src/main/codex/stand-by/stand-bys.ts'
import { handBackLock } from '../../../src/main/codex/stand-by/waits.ts'
import { CANNOT_RESUME } from '../../../src/shared/codex/words/stand-by.ts'
import { backfillRow, threadIds } from '../../support/codex-index.ts'
import { codexVersions, currentCodex } from '../../support/codex-versions.ts'
import { until } from '../../support/until.ts'
import { REWINDABLE } from './fixtures/codex-client.ts'
import { indexOf, type Scene, wedgedScene } from './fixtures/scene.ts'

const EXEC = ['exec', '--skip-git-repo-check']

/** A stand-by that has ended, and the conversation that was begun on it. */
async function ended(scene: Scene, { rewound = false } = {}) {
  const user = await scene.onStandBy()
  const id = await user.begin('one', REWINDABLE)
  if (rewound) await user.rewind(id, 'regretted')
  await user.say(id, 'two')
  await user.finish()
  return { id, standBy: user.standBy }
}

async function goOn(scene: Scene, id: string, text: string) {
  const user = await scene.onStandBy((await scene.standBys.createToResume(scene.gate, id)).standBy)
  await user.on(id, 'resume')
  await user.say(id, text)
  return user
}

describe.each(codexVersions)('Codex $version', (codex) => {
  it('goes on with tender codex --now after an earlier --now, on the one stand-by', async () => {
    const scene = await wedgedScene(codex)
    const lease = backfillRow(scene.fixture)
    const now = (...args) => scene.tender('codex', '--now', '--', ...EXEC, ...args)
    const [, id] = /session id: (\S+)/.exec((await now('one')).stderr)
    for (const text of ['two', 'three']) expect(await now('resume', id, text)).toMatchObject({ code: 0 })
    expect([scene.heard(), backfillRow(scene.fixture)]).toEqual([['one', 'two', 'three'], lease])

    await scene.recover()
    expect(await scene.standBys.handBack(scene.home)).toMatchObject([{ kept: null }])
    expect(await scene.heardOnResume(id)).toEqual(['one', 'two', 'three'])
  })
})

it('keeps a rewind, a name and a goal from before, and is not handed back while it is in use again', async () => {
  const scene = await wedgedScene(currentCodex)
  const { standBys, home } = scene
  const first = await scene.onStandBy()
  const id = await first.begin('one', REWINDABLE)
  await scene.recover()
  await first.rewind(id, 'regretted')
  await first.on(id, 'name/set', { name: 'Parser' })
  await first.on(id, 'goal/set', { objective: 'Ship it', status: 'paused' })
  await first.finish()

  const { standBy } = await standBys.createToResume(scene.gate, id.slice(0, 29))
  expect([standBy, await standBys.handBack(home)]).toEqual([first.standBy, []])
  const second = await scene.onStandBy(standBy)
  await second.on(id, 'resume')
  await second.say(id, 'two')
  await second.finish()

  const [{ forks }] = await standBys.handBack(home)
  expect(forks).toMatchObject([{ from: id, name: 'After rewind: Parser' }])
  expect(scene.goals()).toMatchObject([{ thread_id: forks[0].to, objective: 'Ship it' }])
  expect(await scene.heardOnResume(forks[0].to)).toEqual(['one', 'two'])
})

it('is given to one of two that ask at once, and to the other once that has ended', async () => {
  const scene = await wedgedScene(currentCodex)
  const { id, standBy } = await ended(scene)
  const both = [scene.standBys, new StandBys(scene.recovery)]
  const results = await Promise.allSettled(both.map((standBys) => standBys.createToResume(scene.gate, id)))
  const winner = results.findIndex(({ status }) => status === 'fulfilled')
  expect(results[winner]).toMatchObject({ value: { standBy } })
  expect(results[1 - winner]).toMatchObject({ reason: { message: CANNOT_RESUME.held } })

  await both[winner].release(standBy)
  expect(await both[1 - winner].createToResume(scene.gate, id)).toMatchObject({ standBy })
})

it('takes up the stand-by that worked on it last, while an earlier one is in use for another conversation', async () => {
  const scene = await wedgedScene(currentCodex)
  const [later, earlier] = [await scene.onStandBy(), await scene.onStandBy()]
  const id = await earlier.begin('one', REWINDABLE)
  const other = await earlier.begin('other', REWINDABLE)
  await earlier.finish()
  await later.on(id, 'resume')
  await later.say(id, 'two')
  await later.finish()

  expect((await goOn(scene, other, 'more')).standBy).toEqual(earlier.standBy)
  expect((await goOn(scene, id, 'three')).standBy).toEqual(later.standBy)
  expect(scene.heard()).toEqual(['one', 'two', 'three'])
})

it('waits for a hand-back that is under way, says so, and then goes on on a new stand-by', async () => {
  const scene = await wedgedScene(currentCodex)
  const { standBys, home, gate, recovery } = scene
  const { id, standBy } = await ended(scene, { rewound: true })
  await scene.recover()
  const handingBack = standBys.handBack(home)
  await until(() => handBackLock(recovery.run, home).holder())
  const waits = []
  const resumed = await standBys.createToResume(gate, id, undefined, (wait) => waits.push(wait))

  expect(waits).toMatchObject([{ kind: 'lock', pid: process.pid }])
  expect(await handingBack).toMatchObject([{ standBy: standBy.id, kept: null }])
  expect(readdirSync(dirname(standBy.folder)).sort()).toEqual([resumed.standBy.id, `${resumed.standBy.id}.json`])
  const user = await scene.onStandBy(resumed.standBy)
  await user.on(resumed.id, 'resume')
  await user.say(resumed.id, 'three')
  expect(scene.heard()).toEqual(['one', 'two', 'three'])
})

it('starts no Codex on a damaged stand-by, which it would discard, and goes on elsewhere unless it was rewound', async () => {
  const scene = await wedgedScene(currentCodex)
  const [plain, rewound] = [await ended(scene), await ended(scene, { rewound: true })]
  const goals = [plain, rewound].map(({ standBy }) => join(standBy.folder, 'goals_1.sqlite'))
  for (const database of goals) {
    for (const suffix of ['-wal', '-shm']) rmSync(database + suffix, { force: true })
    writeFileSync(database, 'This is no database. '.repeat(100))
  }

  await expect(scene.standBys.createToResume(scene.gate, rewound.id)).rejects.toThrow(rewound.standBy.folder)
  expect((await goOn(scene, plain.id, 'three')).standBy).not.toEqual(plain.standBy)
  expect(scene.heard()).toEqual(['one', 'two', 'three'])
  for (const database of goals) expect(readFileSync(database, 'utf8')).toContain('This is no database.')
})

it('goes on on a new stand-by where the old one has an index of another name than Codex now uses', async () => {
  const scene = await wedgedScene(currentCodex)
  const { id, standBy } = await ended(scene)
  for (const name of readdirSync(standBy.folder).filter((file) => file.startsWith('state_5')))
    renameSync(join(standBy.folder, name), join(standBy.folder, name.replace('5', '4')))

  expect((await goOn(scene, id, 'three')).standBy).not.toEqual(standBy)
  expect(scene.heard()).toEqual(['one', 'two', 'three'])
  expect(readdirSync(standBy.folder)).not.toContain('state_5.sqlite')
})

it.each([
  ['the first release', { version: 1, createdAt: 1 }, null],
  ['the second release', { version: 2, order: 1 }, { version: 1, conversations: [] }],
])('takes up a stand-by of %s, whose Tender was killed', async (_, fields, earlier) => {
  const scene = await wedgedScene(currentCodex, { conversations: 1 })
  const { id, standBy } = await ended(scene, { rewound: true })
  const { folder } = standBy
  const { self } = scene.recovery.run.children
  const stage = { kind: 'open', owner: { ...self, pid: 2 ** 22 + 1 } }
  writeFileSync(`${folder}.json`, JSON.stringify({ ...fields, id: standBy.id, home: scene.home.path, folder, stage }))
  rmSync(join(folder, 'earlier.json'))
  if (earlier) writeFileSync(join(folder, 'earlier.json'), JSON.stringify(earlier))

  const user = await goOn(scene, id, 'three')
  expect([user.standBy, threadIds(indexOf(standBy))]).toEqual([standBy, [id]])
  await user.finish()
  await scene.recover()
  expect(await scene.heardOnResume(await scene.standBys.resumable(scene.home, id))).toEqual(['one', 'two', 'three'])
  expect(readdirSync(dirname(folder)).filter((name) => name.startsWith(standBy.id))).toEqual([])
})
