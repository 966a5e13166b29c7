import assert from 'node:assert/strict'
import { readdirSync } from 'node:fs'
import { host } from '../test/process/fixtures/real-processes.ts'
import { lockHoldersIn, recordsIn } from '../test/process/fixtures/signal-matrix.ts'
import { codexHome } from '../test/support/codex-home.ts'
import { ageLease, backfillRow, threadIds } from '../test/support/codex-index.ts'
import { stubModel } from '../test/support/stub-model.ts'
import { tender } from '../test/support/tender.ts'
import { CHECKPOINT_FILES, wedge } from '../test/support/wedge.ts'
import { Arena, hasExited, type Sight } from './arena.ts'
import type { Plan, Strike } from './plan.ts'
import { checkHandedBack, restartOnStandBy } from './restart.ts'

/** Enough for a kill to fall on either side of a checkpoint. */
const CONVERSATIONS = CHECKPOINT_FILES + 50

const MILESTONES: Record<Strike['after'], (sight: Sight) => unknown> = {
  launch: () => true,
  lock: ({ supervisor }) => supervisor,
  claimant: ({ claimants }) => claimants.length,
  lease: ({ leased, claimants }) => leased && claimants.length,
}

/** A signal that reached a living process. */
export interface Hit {
  signal: string
  victim: 'claimant' | 'supervisor' | 'starting Tender' | 'Tender on a stand-by'
}

/** Throws if a promise was broken. Otherwise says which strikes landed. */
export async function playRound(plan: Plan): Promise<Hit[]> {
  const model = await stubModel()
  const home = codexHome({ conversations: CONVERSATIONS, model })
  if (plan.index !== 'new') await wedge(home, { after: 1 })
  const arena = new Arena(home)
  const landed: Hit[] = []
  const worked =
    plan.index === 'wedged, with a stand-by' && (await restartOnStandBy(plan.restart, home, model, arena.env))
  if (worked) {
    arena.conversations.push(worked.id)
    landed.push({ signal: plan.restart.signal, victim: 'Tender on a stand-by' })
  }

  if (plan.index !== 'new') ageLease(home, 0)
  for (let count = 0; count < plan.contenders; count++) arena.addContender()
  for (const strike of plan.strikes) landed.push(...(await deal(strike, arena)))

  await arena.watch(() => [...arena.contenders].every(hasExited))
  for (const contender of arena.contenders) {
    const { code, stdout, stderr } = await contender.ended
    assert.equal(code, 0, `tender recover failed:\n${stdout}${stderr}`)
  }
  assert.equal(backfillRow(home)?.status, 'complete')
  assert.deepEqual(threadIds(home), arena.conversations)

  // A claimant that nobody adopted must end by itself, and the next run must settle its record.
  await arena.watch(async () => (await arena.codexProcesses()).length === 0)
  assert.equal((await tender(['recover'], arena.env)).code, 0)
  assert.deepEqual(await recordsIn(arena.env), [])
  assert.deepEqual(
    (await lockHoldersIn(arena.env)).filter(({ liveness }) => liveness.kind !== 'dead'),
    [],
  )
  assert.deepEqual(readdirSync(arena.env.TMPDIR!), [])
  if (worked) await checkHandedBack(worked, home, model, arena.env)
  return landed
}

async function deal({ after, delayMs, victim, signal }: Strike, arena: Arena): Promise<Hit[]> {
  await arena.watch((sight) => sight.complete || MILESTONES[after](sight))
  const moment = performance.now() + delayMs
  // There may be no claimant yet, and then the strike waits for one.
  const isDue = ({ claimants }: Sight) => performance.now() >= moment && (victim === 'supervisor' || claimants.length)
  const { supervisor, claimants, complete } = await arena.watch((sight) => sight.complete || isDue(sight))
  if (complete) return []

  const landed: Hit[] = []
  if (victim !== 'supervisor' && claimants.length > 0) {
    await host.signal(claimants, 'SIGKILL')
    landed.push({ signal: 'SIGKILL', victim: 'claimant' })
  }
  const [anyContender] = arena.contenders
  const target = supervisor ?? anyContender
  if (victim !== 'claimant' && target) {
    arena.contenders.delete(target)
    target.process.kill(signal)
    arena.addContender()
    await arena.watch(() => hasExited(target))
    arena.expireLease()
    // It may have finished just before the signal.
    if (target.process.exitCode === 0) return landed
    assert.equal(target.process.signalCode, signal, target.output.stderr)
    landed.push({ signal, victim: supervisor ? 'supervisor' : 'starting Tender' })
  }
  return landed
}
