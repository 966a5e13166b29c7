// Each test first shows the hazard, as it stands without its remedy, and then that the remedy removes it.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { handBackNotices } from '../../../src/shared/codex/words/stand-by.ts'
import { run } from '../../support/child.ts'
import { backfillRow, threadIds } from '../../support/codex-index.ts'
import { codexVersions, currentCodex, oldCodex } from '../../support/codex-versions.ts'
import { userTexts } from '../../support/stub-model.ts'
import { until } from '../../support/until.ts'
import { connect, REWINDABLE } from './fixtures/codex-client.ts'
import { indexOf, wedgedScene } from './fixtures/scene.ts'

const EXEC = ['exec', '--skip-git-repo-check']

const MEMORIES_ON = 'features.memories = true\nmemories = { extract_model = "stub", consolidation_model = "stub" }\n'

function contentsOf(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  return Object.fromEntries(
    files.map(({ parentPath, name }) => [join(parentPath, name), readFileSync(join(parentPath, name), 'hex')]),
  )
}

describe.each(codexVersions)('Codex $version', (codex) => {
  it('leaves the memories folder byte-identical, where Codex alone would delete the summaries', async () => {
    const scene = await wedgedScene(codex, { config: MEMORIES_ON })
    const memories = join(scene.fixture.path, 'memories')
    const summary = join(memories, 'rollout_summaries', '2025-01-01T00-00-00-abcd-earlier.md')
    mkdirSync(join(summary, '..'), { recursive: true })
    writeFileSync(summary, 'What was learnt.')
    writeFileSync(join(memories, 'MEMORY.md'), 'What matters.')
    const before = contentsOf(memories)

    const codexOnStandBy = await scene.onStandBy()
    await codexOnStandBy.say(await codexOnStandBy.begin('one'), 'two')
    await codexOnStandBy.finish()
    await scene.recover()
    expect(await scene.standBys.handBack(scene.home)).toMatchObject([{ kept: null }])
    expect(contentsOf(memories)).toEqual(before)

    const command = scene.command(['app-server'], await scene.standBys.create(scene.gate))
    // A Codex that the agent started would have memories on.
    expect(command.args.join(' ')).not.toContain('CODEX_SQLITE_HOME')
    const args = command.args.filter((arg) => arg !== '--disable' && arg !== 'memories')
    await (await connect(scene.recovery.run, { ...command, args })).begin('one')
    await until(() => !existsSync(summary))
  })

  it("stays on the stand-by, with memories off, beside the user's own options", async () => {
    const scene = await wedgedScene(codex)
    const lease = backfillRow(scene.fixture)
    const standBy = await scene.standBys.create(scene.gate)
    const own = ['--enable', 'memories', 'app-server', '-c', 'model="mine"', '--disable', 'apps']
    const client = await connect(scene.recovery.run, scene.command(own, standBy))
    const { config } = await client.call('config/read', {})
    expect(config).toMatchObject({ model: 'mine', sqlite_home: standBy.folder, features: { memories: false } })
    expect(backfillRow(scene.fixture)).toEqual(lease)
  })
})

it('has to place its options: old Codex drops a leading -c when another follows the subcommand', async () => {
  const scene = await wedgedScene(oldCodex)
  await scene.recover()
  const standBy = await scene.standBys.create(scene.gate)
  const { env, project: cwd } = scene.fixture
  const own = [...EXEC, '-c', 'model="mine"', 'hi']
  await run(oldCodex.binary, [...scene.command([], standBy).args, ...own], { env, cwd })
  expect(threadIds(indexOf(standBy))).toHaveLength(0)
  await run(oldCodex.binary, scene.command(own, standBy).args, { env, cwd })
  expect(threadIds(indexOf(standBy))).toHaveLength(1)
})

describe(`Codex ${currentCodex.version} alone`, () => {
  it("lends the stand-by to the agent's tools, and not through Codex's own environment", async () => {
    const scene = await wedgedScene(currentCodex)
    const standBy = await scene.standBys.create(scene.gate)
    scene.model.script({ shell: 'echo "index=$CODEX_SQLITE_HOME"' })
    const { file, args, ...options } = scene.command([...EXEC, '-s', 'danger-full-access', 'hi'], standBy)
    await run(file, args, options)
    expect(JSON.stringify(scene.model.requests.at(-1).input)).toContain(`index=${standBy.folder}`)
    expect(options.env).not.toHaveProperty('CODEX_SQLITE_HOME')
  })

  it('forks what was rewound, so that every turn that stands reaches the model', async () => {
    const scene = await wedgedScene(currentCodex)
    const { standBys, home, row } = scene
    const user = await scene.onStandBy()
    const known = await user.begin('before', { ...REWINDABLE, model: 'chosen' })
    const shelved = await user.begin('shelved', REWINDABLE)
    await scene.recover()
    const late = await user.begin('late', REWINDABLE)
    for (const id of [known, late]) {
      await user.rewind(id, 'regretted')
      await user.say(id, 'after')
    }
    await user.on(known, 'name/set', { name: 'Parser' })
    await user.on(known, 'goal/set', { objective: 'Parse it all', status: 'paused' })
    await user.rewind(shelved, 'regretted')
    await user.on(shelved, 'archive')
    await user.finish()

    const [{ forks, kept }] = await standBys.handBack(home)
    expect(kept).toBeNull()
    expect(forks).toMatchObject([
      { from: known, name: 'After rewind: Parser' },
      { from: shelved, name: 'After rewind: shelved' },
    ])
    const [fork, shelvedFork] = forks.map(({ to }) => to)
    expect(row(fork)).toMatchObject({ name: 'After rewind: Parser', model: 'chosen' })
    expect(scene.goals()).toMatchObject([{ thread_id: fork, objective: 'Parse it all', status: 'paused' }])
    expect([row(shelved).archived, row(shelvedFork).archived]).toEqual([1, 1])
    expect(await standBys.resumable(home, known)).toBe(fork)
    expect(await standBys.resumable(home, late)).toBe(late)
    expect(await scene.heardOnResume(fork)).toEqual(['before', 'after'])
    expect((await scene.tender('codex', '--', ...EXEC, 'resume', known, 'more')).stderr).toContain(`goes on as ${fork}`)
    expect(userTexts(scene.model.requests.at(-1))).toEqual(expect.arrayContaining(['after', 'more']))
    expect(await scene.heardOnResume(late)).toEqual(['late', 'after'])
    const real = await scene.onReal()
    await real.on(shelvedFork, 'unarchive')
    await real.exit()
    expect(await scene.heardOnResume(shelvedFork)).toEqual(['shelved'])

    // Without the fork there would be only this. Once the user goes on with it, it is no longer redirected.
    expect(await scene.heardOnResume(known)).toEqual(['before', 'regretted'])
    expect(await standBys.resumable(home, known)).toBe(known)
  })

  it('keeps a stand-by that has queued messages, and says so once', async () => {
    const scene = await wedgedScene(currentCodex)
    await scene.recover()
    const user = await scene.onStandBy()
    const born = await user.begin('born')
    await user.on(scene.ids[0], 'queue/add', { input: [{ type: 'text', text: 'later' }], clientUserMessageId: 'one' })
    await user.finish()

    const [report] = await scene.standBys.handBack(scene.home)
    expect(report.kept).toEqual({ folder: user.standBy.folder, reason: { kind: 'queued', messages: 1 } })
    expect(handBackNotices(report)).toMatchObject([{ advice: expect.stringContaining(user.standBy.folder) }])
    expect(scene.hasLivePath(born)).toBe(true)
    expect(await scene.standBys.handBack(scene.home)).toEqual([])
    expect(existsSync(indexOf(user.standBy).database)).toBe(true)
  })

  it('waits for the process to exit, so that a late rewind is not lost, and so does a resume', async () => {
    const scene = await wedgedScene(currentCodex)
    const { standBys, home } = scene
    await scene.recover()
    const user = await scene.onStandBy()
    const id = await user.begin('before', REWINDABLE)
    await standBys.release(user.standBy)
    expect(await standBys.handBack(home)).toEqual([])
    expect(scene.row(id)).toBeUndefined()
    expect(await standBys.resumable(home, scene.ids[0])).toBe(scene.ids[0])

    let waits = false
    const resuming = standBys.resumable(home, id, undefined, () => (waits = true))
    await until(() => waits)
    await user.rewind(id, 'regretted')
    await user.say(id, 'after')
    await user.exit()
    expect(await resuming).toBe(id)
    expect(await scene.heardOnResume(id)).toEqual(['before', 'after'])
  })
})
