import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { isAlive, track } from '../process/fixtures/real-processes.ts'
import {
  awkwardEnv,
  lockHoldersIn,
  NOTHING,
  recordsIn,
  remainsOf,
  sendSignals,
  SIGNAL_MATRIX,
} from '../process/fixtures/signal-matrix.ts'
import { start } from '../support/child.ts'
import { codexHome } from '../support/codex-home.ts'
import { ageLease, backfillRow, threadIds } from '../support/codex-index.ts'
import { currentCodex } from '../support/codex-versions.ts'
import { watchedCodex } from '../support/recovery.ts'
import { startTender, TENDER, tenderEnv } from '../support/tender.ts'
import { until } from '../support/until.ts'
import { obstructIndexing, wedge } from '../support/wedge.ts'

/** Waits until the claimant has taken the lease of a stale index. */
async function claimantAtWork(home, env) {
  await until(() => backfillRow(home).updated_at > Date.now() / 1000 - 600)
  const record = (await recordsIn(env)).find(({ role }) => role === 'claimant')
  await track(record.leader.pid)
  return record
}

async function staleHome() {
  const home = codexHome({ conversations: 4 })
  await wedge(home, { leaseSecondsLeft: 0 })
  return home
}

const eventsOf = ({ output }) =>
  output.stdout
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line))

describe.runIf(process.platform === 'linux')('in mid-index, tender recover', () => {
  let home
  beforeAll(async () => {
    home = await staleHome()
    obstructIndexing(home, 2)
  })

  async function recovering(target, file, args) {
    ageLease(home, 0)
    const env = tenderEnv(home, awkwardEnv({ target }))
    const tender = start(file, [...args, TENDER, 'recover'], { env, detached: true })
    const claimant = await claimantAtWork(home, env)
    expect(await lockHoldersIn(env)).toHaveLength(1)
    return { env, tender, claimant }
  }

  test.each(SIGNAL_MATRIX)('dies of the first signal and leaves nothing: $title', async (signals) => {
    const { env, tender, claimant } = await recovering(signals.target, process.execPath, [])
    await sendSignals(tender.pid, signals, claimant.leader)
    expect(await tender.ended).toMatchObject({ signal: signals.first })
    expect(await remainsOf(tender.pid, [claimant], env)).toEqual(NOTHING)
  })

  test('stops the shell loop that calls it', async () => {
    const loop = ['-c', 'for round in 1 2; do "$@"; echo went on; exit; done', 'bash', process.execPath]
    const { env, tender: shell, claimant } = await recovering('group', 'bash', loop)
    process.kill(-shell.pid, 'SIGINT')
    expect(await shell.ended).toMatchObject({ signal: 'SIGINT', stdout: '' })
    expect(await remainsOf(shell.pid, [claimant], env)).toEqual(NOTHING)
  })
})

test('12 runs of tender recover at once yield one supervisor and one claimant', async () => {
  const home = await staleHome()
  const go = join(home.project, 'go')
  const codex = watchedCodex(currentCodex, `until [ -e '${go}' ]; do sleep 0.1; done`)
  const env = tenderEnv(home, { TENDER_CODEX: codex.executable })
  const runs = Array.from({ length: 12 }, () => startTender(['recover', '--json'], env))
  const phases = () => runs.map((run) => eventsOf(run).at(-1)?.event)
  try {
    await until(() => phases().every((phase) => phase === 'following' || phase === 'claiming'))
    expect(phases().sort()).toEqual(['claiming', ...Array(11).fill('following')])
  } finally {
    writeFileSync(go, '')
  }
  expect((await Promise.all(runs.map(({ ended }) => ended))).map(({ code }) => code)).toEqual(Array(12).fill(0))
  expect(codex.starts()).toEqual(['app-server'])
  expect(await lockHoldersIn(env)).toEqual([])
})

describe('after SIGKILL of its supervisor, a claimant', () => {
  async function orphanedClaimant() {
    const home = await staleHome()
    const letFinish = obstructIndexing(home, 2)
    const codex = watchedCodex()
    const env = tenderEnv(home, { TENDER_CODEX: codex.executable })
    const killed = startTender(['recover'], env)
    const { leader } = await claimantAtWork(home, env)
    killed.process.kill('SIGKILL')
    await killed.ended
    return { home, env, codex, leader, letFinish }
  }

  test('is adopted by the next run, and is the only one ever started', async () => {
    const { home, env, codex, leader, letFinish } = await orphanedClaimant()
    const next = startTender(['recover'], env)
    await until(async () => (await recordsIn(env))[0].owner.pid === next.pid)
    letFinish()
    expect(await next.ended).toMatchObject({ code: 0 })
    expect(codex.starts()).toEqual(['app-server'])
    expect(threadIds(home)).toEqual(home.conversations.map(({ id }) => id))
    expect(await isAlive(leader)).toBe(false)
    expect(await recordsIn(env)).toEqual([])
  })

  test('finishes by itself, and the next run settles its record', async () => {
    const { home, env, leader, letFinish } = await orphanedClaimant()
    letFinish()
    await until(async () => !(await isAlive(leader)))
    expect(backfillRow(home).status).toBe('complete')
    expect(await startTender(['recover'], env).ended).toMatchObject({ code: 0 })
    expect(await recordsIn(env)).toEqual([])
  })
})
