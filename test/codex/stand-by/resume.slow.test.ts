import { globSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { zstdCompressSync } from 'node:zlib'
import { describe, expect, it } from 'vitest'
import { standByFor } from '../../../src/cli/hand-back.ts'
import type { StandBy } from '../../../src/main/codex/stand-by/records.ts'
import { CANNOT_RESUME } from '../../../src/shared/codex/words/stand-by.ts'
import { run } from '../../support/child.ts'
import { backfillRow, writeIndex } from '../../support/codex-index.ts'
import { codexVersions, currentCodex, oldCodex } from '../../support/codex-versions.ts'
import { connect, REWINDABLE } from './fixtures/codex-client.ts'
import { type Scene, wedgedScene } from './fixtures/scene.ts'

const EXEC = ['exec', '--skip-git-repo-check']

/** As much of an id as a pane learns from Codex's title. */
const prefixOf = (id: string) => id.slice(0, 29)

/** Leaves the index as a Codex that was killed while rebuilding it does, without the rows of `lacking`. */
async function wedgeAgain({ fixture, gate }: Scene, ...lacking: string[]): Promise<void> {
  for (const id of lacking) writeIndex(fixture, 'DELETE FROM threads WHERE id = ?', id)
  const sql = "UPDATE backfill_state SET status = 'running', last_watermark = NULL, updated_at = unixepoch()"
  writeIndex(fixture, sql)
  await gate.supervisor.want({ retry: true })
}

/** Gives what the model heard. */
async function oneTurn(scene: Scene, standBy: StandBy, own: string[]): Promise<string[]> {
  const { file, args, ...options } = scene.command(own, standBy)
  expect(await run(file, args, options)).toMatchObject({ code: 0 })
  await scene.standBys.release(standBy)
  return scene.heard()
}

/** One turn of `codex exec resume` on a fresh stand-by. */
async function goOn(scene: Scene, idOrPrefix: string, text: string): Promise<string[]> {
  const { standBy, id } = await scene.standBys.createToResume(scene.gate, idOrPrefix)
  return oneTurn(scene, standBy, [...EXEC, 'resume', id, text])
}

describe.each(codexVersions)('Codex $version', (codex) => {
  it('goes on with a conversation of either format, whether or not the wedged index has it', async () => {
    const scene = await wedgedScene(codex)
    const [known, unknown] = scene.ids
    await scene.recover()
    const real = await scene.onReal()
    const [paged, pagedUnknown] = [await real.begin('paged', REWINDABLE), await real.begin('paged too', REWINDABLE)]
    await real.exit()
    await wedgeAgain(scene, unknown, pagedUnknown)
    const lease = backfillRow(scene.fixture)

    const cases = [
      [known, known, 'Conversation 0'],
      [unknown, unknown, 'Conversation 1'],
      [paged, prefixOf(paged), 'paged'],
      [pagedUnknown, prefixOf(pagedUnknown), 'paged too'],
    ]
    for (const [, asked, first] of cases) expect(await goOn(scene, asked, 'more')).toEqual([first, 'more'])
    expect(backfillRow(scene.fixture)).toEqual(lease)

    await scene.recover()
    expect(await scene.standBys.handBack(scene.home)).toMatchObject(Array(4).fill({ forks: [], kept: null }))
    for (const [id, , first] of cases) expect(await scene.heardOnResume(id)).toEqual([first, 'more'])
  })
})

it('goes on with the branch that stands, hands a further rewind back, and then follows the fork', async () => {
  const scene = await wedgedScene(currentCodex)
  const { standBys, gate, home, fixture } = scene
  await scene.recover()
  const real = await scene.onReal()
  const [known, unknown, halfway] = [
    await real.begin('one', REWINDABLE),
    await real.begin('one', REWINDABLE),
    await real.begin('one', REWINDABLE),
  ]
  const firstFile = scene.row(halfway).rollout_path
  for (const id of [known, unknown, halfway]) {
    await real.rewind(id, 'regretted')
    await real.say(id, 'two')
  }
  await real.exit()
  writeIndex(fixture, 'UPDATE threads SET rollout_path = ? WHERE id = ?', firstFile, halfway)
  await wedgeAgain(scene, unknown)
  for (const id of [unknown, halfway]) expect(await goOn(scene, prefixOf(id), 'three')).toEqual(['one', 'two', 'three'])

  const { standBy } = await standBys.createToResume(gate, prefixOf(known))
  await expect(standBys.createToResume(gate, known)).rejects.toThrow(CANNOT_RESUME.held)
  const user = await scene.onStandBy(standBy)
  await user.on(known, 'resume')
  expect(await user.transcript(known)).toEqual(['one', 'two'])
  await scene.recover()
  await user.rewind(known, 'regretted too')
  await user.say(known, 'three')
  await user.finish()

  const reports = await standBys.handBack(home)
  expect(reports.map(({ kept, shortTranscripts }) => kept ?? shortTranscripts ?? null)).toEqual([null, null, null])
  for (const id of [unknown, halfway]) {
    expect(await scene.heardOnResume(await standBys.resumable(home, id))).toEqual(['one', 'two', 'three'])
  }
  const [{ to: fork }] = reports.at(-1).forks
  await wedgeAgain(scene)
  const made = await standByFor(standBys, gate, [...EXEC, 'resume', known, 'four'])
  expect(made.args).toEqual([...EXEC, 'resume', fork, 'four'])
  expect(await oneTurn(scene, made.standBy, made.args)).toEqual(['one', 'two', 'three', 'four'])
})

it('shows every turn of a rewound conversation that has been compressed', async () => {
  const scene = await wedgedScene(currentCodex)
  await scene.recover()
  const real = await scene.onReal()
  const id = await real.begin('one', REWINDABLE)
  await real.rewind(id, 'regretted')
  await real.say(id, 'two')
  await real.exit()
  for (const file of globSync(join(scene.home.path, `sessions/**/*${id}*.jsonl`))) {
    writeFileSync(`${file}.zst`, zstdCompressSync(readFileSync(file)))
    rmSync(file)
  }
  await wedgeAgain(scene)

  const user = await scene.onStandBy((await scene.standBys.createToResume(scene.gate, id)).standBy)
  await user.on(id, 'resume')
  expect(await user.transcript(id)).toEqual(['one', 'two'])
})

it(`refuses a rewound conversation on Codex ${oldCodex.version}, which would take its first file`, async () => {
  const scene = await wedgedScene(oldCodex)
  const current = { ...scene.gate, executable: currentCodex.binary }
  const elsewhere = await scene.standBys.create(current)
  const user = await connect(scene.recovery.run, {
    ...scene.command(['app-server'], elsewhere),
    file: current.executable,
  })
  const id = await user.begin('one', REWINDABLE)
  await user.rewind(id, 'regretted')
  await user.say(id, 'two')
  await user.exit()
  rmSync(elsewhere.folder, { recursive: true })
  rmSync(`${elsewhere.folder}.json`)

  await expect(scene.standBys.createToResume(scene.gate, id)).rejects.toThrow(CANNOT_RESUME.otherBranch)
})

it('refuses where Codex would take the wrong branch or the id is not one, and leaves no stand-by', async () => {
  const scene = await wedgedScene(currentCodex)
  const { standBys, gate, home, recovery } = scene
  await scene.recover()
  const real = await scene.onReal()
  const id = await real.begin('one', REWINDABLE)
  await real.rewind(id, 'regretted')
  await real.exit()
  // The name that the rewind's file has after the clock has stepped back.
  const path = String(scene.row(id).rollout_path)
  renameSync(path, path.replace(/rollout-\d{4}/, 'rollout-2001'))
  await wedgeAgain(scene, id)

  await expect(standBys.createToResume(gate, id)).rejects.toThrow(CANNOT_RESUME.otherBranch)
  await expect(standBys.createToResume(gate, prefixOf(scene.ids[0]))).rejects.toThrow('More than one conversation')
  expect(readdirSync(join(recovery.run.dataFolder, 'stand-bys', home.key))).toEqual([])
  expect(await standBys.createToResume(gate, 'ffffffff-ffff-7fff-8fff-fffff')).toMatchObject({ id: null })
})

it('resumes no rewound conversation after a failed hand-back, and gives its fork the pin and goal of the real index', async () => {
  const scene = await wedgedScene(currentCodex)
  const { standBys, home, recovery } = scene
  await scene.recover()
  const real = await scene.onReal()
  const id = await real.begin('one', REWINDABLE)
  await real.on(id, 'goal/set', { objective: 'Ship it', status: 'paused' })
  const { section } = await real.call('threadSection/create', { name: 'Later' })
  await real.on(id, 'section/move', { sectionId: section.id })
  await real.exit()
  const user = await scene.onStandBy()
  await user.on(id, 'resume')
  await user.on(scene.ids[0], 'resume')
  await user.rewind(id, 'regretted')
  await user.say(id, 'two')
  await user.finish()

  const lock = join(recovery.run.dataFolder, 'locks', `hand-back-${home.key}`)
  mkdirSync(lock)
  writeFileSync(
    join(lock, '1'),
    JSON.stringify({ version: 1, owner: { ...recovery.run.children.self, host: 'another' } }),
  )
  await expect(standBys.resumable(home, id)).rejects.toThrow(user.standBy.folder)
  expect(await standBys.resumable(home, scene.ids[0])).toBe(scene.ids[0])

  await standBys.releaseUnknownLock(home)
  const fork = await standBys.resumable(home, id)
  expect(await scene.heardOnResume(fork)).toEqual(['one', 'two'])
  expect(scene.row(fork).thread_section_id).toBe(section.id)
  expect(scene.goals()).toContainEqual(expect.objectContaining({ thread_id: fork, objective: 'Ship it' }))
})
