import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { beforeAll, describe, expect, it } from 'vitest'
import { run } from '../../support/child.ts'
import { readRows } from '../../support/codex-index.ts'
import { codexVersions } from '../../support/codex-versions.ts'
import { writeConversations } from '../../support/conversations.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import * as faults from './fixtures/faults.ts'
import { conversationFiles, type Copy, type UsedHome, usedHome } from './fixtures/used-home.ts'

const SEED = Number(process.env.TENDER_TEST_SEED ?? 11)
const MIXES = Number(process.env.TENDER_TEST_MIXES ?? 6)

/** In an order in which any of them can follow the others. */
const FAULTS: Record<string, (home: Copy) => unknown> = {
  'copied in': (home) => faults.copyIn(home),
  'archive copied in': (home) => writeConversations(home.path, { count: 2, first: 9, archived: true, cwd: '/gone' }),
  'row lost': (home) => faults.dropRow(home, home.ids.rewound),
  'preview lost': (home) => faults.dropPreview(home, home.ids.legacy),
  'file deleted': (home) => faults.remove(home, home.conversations[0]!.id),
  'file zeroed': (home) => writeFileSync(home.conversations[1]!.path, Buffer.alloc(4096)),
  'tail lost': faults.loseTail,
  'provider switched': (home) => faults.switchProvider(home),
  'sign-in zeroed': (home) => writeFileSync(join(home.path, 'auth.json'), Buffer.alloc(300)),
  'transcripts damaged': (home) => faults.corruptTables(home, 'thread_history_1.sqlite'),
  copied: faults.copy,
  moved: faults.move,
}

/** One of these stands in the way of every repair, or may, so most mixes have none. */
const OBSTACLES: Record<string, (home: Copy) => unknown> = {
  'config rejected': (home) => faults.editConfig(home, (text) => `sandbox_mode = "wide-open"\n${text}`),
  'goals damaged': (home) => faults.corruptTables(home, 'goals_1.sqlite'),
  'page leaked': faults.leakPage,
}

describe.each(codexVersions)('Codex $version', (codex) => {
  let used: UsedHome
  beforeAll(async () => void (used = await usedHome(codex)))

  it(
    'on any mix of faults, --fix changes no conversation, and a second run changes nothing',
    { timeout: MIXES * 60_000 },
    async () => {
      const names = fc.subarray(Object.keys(FAULTS), { minLength: 3 })
      const obstacles = fc.oneof(
        { weight: 2, arbitrary: fc.constant(null) },
        { weight: 1, arbitrary: fc.constantFrom(...Object.keys(OBSTACLES)) },
      )
      let mended = 0
      const holds = fc.asyncProperty(names, obstacles, async (mix, obstacle) => {
        const home = used.fresh()
        for (const name of mix) FAULTS[name]!(home)
        if (obstacle) OBSTACLES[obstacle]!(home)
        const files = conversationFiles(home)
        const first = await home.doctor('--fix')
        expect(conversationFiles(home)).toEqual(files)
        if (!obstacle) expect(first.findings.filter(({ fixable, kind }) => fixable || kind === 'unchecked')).toEqual([])
        mended += first.mended.length

        const rows = () => readRows(home, 'SELECT * FROM threads ORDER BY id')
        const before = rows()
        const second = await home.doctor('--fix')
        expect([second.mended, second.code, second.kinds]).toEqual([[], first.code, first.kinds])
        expect([rows(), conversationFiles(home)]).toEqual([before, files])
      })
      await fc.assert(holds, { seed: SEED + codexVersions.indexOf(codex), numRuns: MIXES, endOnFailure: true })
      expect(mended).toBeGreaterThan(0)
    },
  )

  it('a repair that is killed after any step is finished by the next run', { timeout: 240_000 }, async () => {
    const home = used.fresh()
    const isOld = codex.name === 'old'
    // A scan passes over a conversation in which nothing was said, so this one needs a call of its own.
    const [copied, blank] = [faults.copyIn(home), faults.copyIn(home)]
    faults.edit(home.fileOf(blank), (bytes) => bytes.subarray(0, bytes.indexOf('\n') + 1))
    if (isOld) faults.move(home)
    else faults.dropPreview(home, home.ids.paginated)
    const files = conversationFiles(home)
    const log = join(tempFolder(), 'steps')
    writeFileSync(log, '')
    const args = [
      join(import.meta.dirname, 'fixtures', 'killed-repair.ts'),
      home.env.TENDER_DATA_DIR!,
      codex.binary,
      log,
    ]
    const env = { ...home.env, TMPDIR: tempFolder() }

    let outcome = await run(process.execPath, args, { env })
    while (outcome.signal === 'SIGKILL') outcome = await run(process.execPath, args, { env })
    const goalSteps = isOld ? [] : ['thread/goal/set', 'thread/goal/clear']
    expect(readFileSync(log, 'utf8').trim().split('\n')).toEqual([
      'lock',
      'initialize',
      'thread/list',
      'thread/read',
      ...goalSteps,
    ])
    expect(JSON.parse(outcome.stdout)).toMatchObject({ failed: [], findings: [] })
    expect(readRows({ database: join(home.path, 'goals_1.sqlite') }, 'SELECT * FROM thread_goals')).toEqual([])
    expect([home.row(copied), home.row(blank), home.row(home.ids.paginated)?.preview]).toEqual([
      expect.anything(),
      expect.anything(),
      'first',
    ])
    expect(conversationFiles(home)).toEqual(files)
  })
})
