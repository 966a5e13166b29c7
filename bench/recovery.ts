import { cleanUp, pendingSteps } from '../test/support/clean-up.ts'
import { codexHome } from '../test/support/codex-home.ts'
import { ageLease, backfillRow, threadCount } from '../test/support/codex-index.ts'
import { type Codex, codexVersions } from '../test/support/codex-versions.ts'
import { watchedCodex } from '../test/support/recovery.ts'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { makeReady, wedge } from '../test/support/wedge.ts'
import { type Measurement, time, timed } from './measurement.ts'

const HISTORY = { conversations: 2000, bytesEach: 200_000 }
const LEASE_SECONDS_LEFT = 10
const ROUNDS = 3

export async function benchRecovery(): Promise<Measurement[]> {
  const rows: Measurement[] = []
  for (const codex of codexVersions) {
    const rounds = []
    for (let round = 0; round < ROUNDS; round++) {
      const keep = pendingSteps()
      rounds.push(await recovery(codex).finally(() => cleanUp(keep)))
    }
    rows.push({
      name: `Recovery of 2,000 conversations (400 MB), Codex ${codex.version}`,
      samples: rounds.map(({ tenderMs }) => tenderMs),
      reference: { name: 'the lease and a bare index', samples: rounds.map(({ leastMs }) => leastMs) },
      format: time,
      target: { atMost: 1.25 },
    })
  }
  return rows
}

/** Two homes are wedged alike. Plain Codex finishes one whose lease is over, and Tender one whose lease is not. */
async function recovery(codex: Codex): Promise<{ tenderMs: number; leastMs: number }> {
  const [plain, supervised] = [codexHome(HISTORY), codexHome(HISTORY)]
  await wedge(plain, { codex, leaseSecondsLeft: 0 })
  await wedge(supervised, { codex })
  const bareMs = await timed(() => makeReady(plain, { codex }))

  const watched = watchedCodex(codex)
  ageLease(supervised, LEASE_SECONDS_LEFT)
  const leaseMs = ((backfillRow(supervised)?.updated_at ?? 0) + 900) * 1000 - Date.now()
  const tenderMs = await timed(() => tender(['recover'], tenderEnv(supervised, { TENDER_CODEX: watched.executable })))
  if (threadCount(supervised) !== HISTORY.conversations) throw new Error('Not every conversation was indexed.')
  if (watched.starts().length > 2) throw new Error('Codex was started more than twice.')
  return { tenderMs, leastMs: leaseMs + bareMs }
}
