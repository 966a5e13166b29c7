import { approachGate } from '../src/main/codex/recovery/start-gate.ts'
import { run } from '../test/support/child.ts'
import { codexHome } from '../test/support/codex-home.ts'
import { ageLease, backfillRow, threadCount } from '../test/support/codex-index.ts'
import { type Codex, codexVersions, currentCodex } from '../test/support/codex-versions.ts'
import { locateIn, openTestRecovery, watchedCodex } from '../test/support/recovery.ts'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { makeReady, wedge } from '../test/support/wedge.ts'
import { type Measurement, medians, time, timed } from './measurement.ts'

const HISTORY = { conversations: 2000, bytesEach: 200_000 }
const LEASE_SECONDS_LEFT = 10

export async function benchRecovery(): Promise<Measurement[]> {
  const rows: Measurement[] = []
  for (const codex of codexVersions) rows.push(await recovery(codex))
  return rows
}

/** Two homes are wedged alike. Plain Codex finishes one whose lease is over, and Tender one whose lease is not. */
async function recovery(codex: Codex): Promise<Measurement> {
  const [plain, supervised] = [codexHome(HISTORY), codexHome(HISTORY)]
  await wedge(plain, { codex, leaseSecondsLeft: 0 })
  await wedge(supervised, { codex })
  const bareMs = await timed(() => makeReady(plain, { codex }))

  const watched = watchedCodex(codex)
  ageLease(supervised, LEASE_SECONDS_LEFT)
  const leaseMs = ((backfillRow(supervised)?.updated_at ?? 0) + 900) * 1000 - Date.now()
  const tookMs = await timed(() => tender(['recover'], tenderEnv(supervised, { TENDER_CODEX: watched.executable })))
  const limitMs = leaseMs + 1.1 * bareMs + 3000
  const starts = watched.starts().length
  return {
    name: `Recovery of 2,000 conversations (400 MB), Codex ${codex.version}`,
    figure: `${time(tookMs)}, ${starts} start`,
    reference: `${time(leaseMs)} of lease, ${time(bareMs)} bare index`,
    target: `≤ ${time(limitMs)}, ≤ 2 starts`,
    met: tookMs <= limitMs && starts <= 2 && threadCount(supervised) === HISTORY.conversations,
  }
}

/** All that a pane does for the gate: locate the home, find Codex, read the index. */
export async function benchGate(): Promise<Measurement[]> {
  const home = codexHome({ conversations: 2000 })
  const recovery = await openTestRecovery()
  const pass = async () => (await approachGate(recovery, await locateIn(recovery, home), { retry: true })).opened()
  await pass()
  const [gateMs = 0, plainMs = 0] = await medians(
    21,
    () => timed(pass),
    () => timed(() => run(currentCodex.binary, ['app-server'], { env: home.env })),
  )
  const reference = `${time(plainMs)} for plain app-server to start and exit`
  return [{ name: 'The gate on a ready home', figure: time(gateMs), reference, target: '≤ 20 ms', met: gateMs <= 20 }]
}
