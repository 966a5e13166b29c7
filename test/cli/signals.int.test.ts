import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { isAlive } from '../process/fixtures/real-processes.ts'
import { lockHoldersIn, NOTHING, recordsIn, remainsOf } from '../process/fixtures/signal-matrix.ts'
import { backfillRow, threadIds } from '../support/codex-index.ts'
import { currentCodex } from '../support/codex-versions.ts'
import { watchedCodex } from '../support/recovery.ts'
import { isLinux } from '../support/systems.ts'
import { startTender, tenderEnv } from '../support/tender.ts'
import { until } from '../support/until.ts'
import { obstructIndexing } from '../support/wedge.ts'
import { claimantAtWork, recoveryInMidIndex, SIGNAL_SAMPLE, staleHome } from './fixtures/mid-index.ts'

const eventsOf = ({ output }) =>
  output.stdout
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line))

describe.runIf(isLinux)('in mid-index, tender recover', () => {
  const { recovering, diesCleanly } = recoveryInMidIndex()

  test.each(SIGNAL_SAMPLE)('dies of the first signal and leaves nothing: $title', diesCleanly)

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
  const codex = watchedCodex(currentCodex, `waitFor(${JSON.stringify(go)})`)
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
