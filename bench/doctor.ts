import { cpSync, existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { connect } from '../test/codex/stand-by/fixtures/codex-client.ts'
import { run } from '../test/support/child.ts'
import { type CodexHome, codexHome } from '../test/support/codex-home.ts'
import { threadCount } from '../test/support/codex-index.ts'
import { currentCodex } from '../test/support/codex-versions.ts'
import { writeConversations } from '../test/support/conversations.ts'
import { openTestRecovery } from '../test/support/recovery.ts'
import { tempFolder } from '../test/support/temp-folder.ts'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { makeReady } from '../test/support/wedge.ts'
import { type Measurement, inTurns, time, timed } from './measurement.ts'
import { peakMemory, tenderWithPeak } from './peak-memory.ts'

const [SMALL, LARGE, MISSING] = [5000, 20_000, 2000]

/** More than the two ends that a check reads of each file. */
const BYTES_EACH = 70_000

/** One history grows from step to step, as indexing 20,000 conversations takes minutes. */
export async function benchDoctor(): Promise<Measurement[]> {
  const home = codexHome()
  await growTo(home, SMALL)
  const small = await check(home)
  await growTo(home, LARGE)
  const large = await check(home)
  return [
    {
      name: '`tender doctor` on 20,000 conversations (1.4 GB)',
      samples: large.tenderMs,
      reference: { name: '`codex doctor`', samples: large.codexMs },
      format: time,
      target: { atMost: 2 },
    },
    {
      name: 'The same, as the conversations grow fourfold',
      samples: large.tenderMs,
      reference: { name: '5,000 conversations', samples: small.tenderMs },
      format: time,
      target: { atMost: 4 },
    },
    await peakMemory('Its peak memory', large.peaksMb, home.env),
    await addMissing(home),
  ]
}

async function growTo(home: CodexHome, size: number): Promise<void> {
  const first = home.conversations.length
  const more = { count: size - first, first, bytesEach: BYTES_EACH, cwd: home.project }
  home.conversations.push(...writeConversations(home.path, more))
  for (const suffix of ['', '-wal', '-shm']) rmSync(home.database + suffix, { force: true })
  await makeReady(home)
}

async function check(home: CodexHome) {
  const env = tenderEnv(home, { TENDER_CODEX: currentCodex.executable })
  const peaksMb: number[] = []
  const tenderDoctor = async () => {
    const outcome = await tenderWithPeak(['doctor'], env)
    if (outcome.code !== 0) throw new Error(`The home is not healthy: ${outcome.stdout}`)
    peaksMb.push(outcome.peakMb)
  }
  const [tenderMs = [], codexMs = []] = await inTurns(
    3,
    () => timed(tenderDoctor),
    () => timed(() => run(currentCodex.executable, ['doctor'], { env: home.env, cwd: home.project })),
  )
  return { tenderMs, codexMs, peaksMb }
}

/** The same new files are added to copies of one index, in turn by a plain client that pages Codex's list and by Tender. */
async function addMissing(home: CodexHome): Promise<Measurement> {
  const env = tenderEnv(home, { TENDER_CODEX: currentCodex.executable })
  await tender(['recover'], env)
  const saved = join(tempFolder(), 'index')
  // The last of the indexing may still be in the journal.
  const parts = ['', '-wal'].filter((suffix) => existsSync(home.database + suffix))
  for (const suffix of parts) cpSync(home.database + suffix, saved + suffix)
  writeConversations(home.path, { count: MISSING, first: LARGE, bytesEach: BYTES_EACH, cwd: home.project })

  const { run: testRun } = await openTestRecovery()
  const scan = async () => {
    const client = await connect(testRun, {
      file: currentCodex.executable,
      args: ['app-server'],
      cwd: home.project,
      env,
    })
    for (let cursor: unknown, pages = 0; pages < MISSING / 100; pages++) {
      cursor = (await client.call('thread/list', { cursor, limit: 100, modelProviders: [] })).nextCursor
    }
    await client.exit()
  }
  const adding = (add: () => Promise<unknown>) => async () => {
    for (const suffix of ['-wal', '-shm']) rmSync(home.database + suffix, { force: true })
    for (const suffix of parts) cpSync(saved + suffix, home.database + suffix)
    const ms = await timed(add)
    if (threadCount(home) !== LARGE + MISSING) throw new Error('Not every conversation was added.')
    return ms
  }
  const [scanMs = [], tenderMs = []] = await inTurns(
    3,
    adding(scan),
    adding(() => tender(['doctor', '--fix'], env)),
  )
  return {
    name: '`tender doctor --fix` adds 2,000 conversations to 20,000',
    samples: tenderMs,
    reference: { name: "Codex's own scan", samples: scanMs },
    format: time,
    target: { atMost: 2 },
  }
}
