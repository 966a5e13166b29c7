// Before the recovery of a wedged home: a Tender is struck on a stand-by, and the next goes on with its conversation.
import assert from 'node:assert/strict'
import { globSync } from 'node:fs'
import { join } from 'node:path'
import { throwIfInterrupted } from '../scripts/lifetime.js'
import { type Child, run } from '../test/support/child.ts'
import type { CodexHome } from '../test/support/codex-home.ts'
import { backfillRow } from '../test/support/codex-index.ts'
import { currentCodex } from '../test/support/codex-versions.ts'
import type { Env } from '../test/support/hermetic-env.ts'
import { type Reply, type StubModel, userTexts } from '../test/support/stub-model.ts'
import { startTender } from '../test/support/tender.ts'
import { until } from '../test/support/until.ts'
import { hasExited } from './arena.ts'
import type { Restart } from './plan.ts'

const EXEC = ['exec', '--skip-git-repo-check']

/** A conversation that was begun on a stand-by, and the user's turns in it. */
export interface Worked {
  id: string
  turns: string[]
}

/** Throws unless the conversation goes on at once, whole, on the same stand-by. The index must be leased. */
export async function restartOnStandBy(
  { after, delayMs, signal }: Restart,
  home: CodexHome,
  model: StubModel,
  env: Env,
): Promise<Worked> {
  const lease = backfillRow(home)
  const now = (...args: string[]): Child => startTender(['codex', '--now', '--', ...EXEC, ...args], env, home.project)
  const id = /session id: (\S+)/.exec(await succeeds(now('one')))?.[1] ?? ''
  const standBys = standBysIn(env)

  // The turn cannot end before the strike, so that always lands.
  const reply = Promise.withResolvers<Reply>()
  model.script(reply.promise)
  const isInTurn = (): boolean => model.requests.some((request) => userTexts(request).includes('two'))
  const victim = now('resume', id, 'two')
  await unlessInterrupted(() => after === 'launch' || isInTurn() || hasExited(victim))
  const moment = performance.now() + delayMs
  await unlessInterrupted(() => performance.now() >= moment)
  const wasInTurn = isInTurn()
  victim.process.kill(signal)
  // Otherwise the next turn would get the reply that never comes.
  if (!wasInTurn) reply.resolve({ text: 'Late.' })
  await unlessInterrupted(() => hasExited(victim))
  // A Codex that gets SIGINT ends its turn and exits, and Tender gives its status.
  if (signal !== 'SIGINT') assert.equal(victim.process.signalCode, signal, victim.output.stderr)

  await succeeds(now('resume', id, 'three'))
  const turns = heardBy(model)
  assert.deepEqual(turns, wasInTurn || turns.includes('two') ? ['one', 'two', 'three'] : ['one', 'three'])
  assert.deepEqual(standBysIn(env), standBys, 'The stand-by was not taken up again')
  assert.deepEqual(backfillRow(home), lease, 'A Codex reached the real index')
  return { id, turns }
}

/** Throws unless the stand-by is gone, and plain Codex finds every turn through the real index. */
export async function checkHandedBack(
  { id, turns }: Worked,
  home: CodexHome,
  model: StubModel,
  env: Env,
): Promise<void> {
  assert.deepEqual(standBysIn(env), [])
  const args = [...EXEC, 'resume', id, 'four']
  const { code, stderr } = await run(currentCodex.binary, args, { env: home.env, cwd: home.project })
  assert.equal(code, 0, stderr)
  assert.deepEqual(heardBy(model), [...turns, 'four'])
}

/** Gives its standard error. */
async function succeeds(tender: Child): Promise<string> {
  await unlessInterrupted(() => hasExited(tender)).catch((error: unknown) => {
    throw new Error(`tender codex --now did not end:\n${tender.output.stderr}`, { cause: error })
  })
  const { code, stderr } = await tender.ended
  assert.equal(code, 0, `tender codex --now failed:\n${stderr}`)
  return stderr
}

function unlessInterrupted(condition: () => boolean): Promise<unknown> {
  return until(() => {
    throwIfInterrupted()
    return condition()
  })
}

function standBysIn(env: Env): string[] {
  return globSync(join(env.TENDER_DATA_DIR!, 'stand-bys/*/*.json'))
}

/** Codex adds messages of its own, in angle brackets. */
function heardBy({ requests }: StubModel): string[] {
  return userTexts(requests.at(-1)!).filter((text) => !text.startsWith('<'))
}
