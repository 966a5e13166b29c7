import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { throwIfInterrupted } from '../scripts/lifetime.js'
import type { ProcessEntry } from '../src/main/hosts/host.ts'
import { codeOf } from '../src/shared/errors.ts'
import { host, isAlive, kill } from '../test/process/fixtures/real-processes.ts'
import type { Child } from '../test/support/child.ts'
import { defer } from '../test/support/clean-up.ts'
import type { CodexHome } from '../test/support/codex-home.ts'
import { ageLease, type BackfillRow, backfillRow, threadIds } from '../test/support/codex-index.ts'
import { currentCodex } from '../test/support/codex-versions.ts'
import type { Env } from '../test/support/hermetic-env.ts'
import { watchedCodex } from '../test/support/recovery.ts'
import { tempFolder } from '../test/support/temp-folder.ts'
import { startTender, tenderEnv } from '../test/support/tender.ts'
import { until } from '../test/support/until.ts'

export interface Sight {
  supervisor: Child | undefined
  /** The leaders of the living claimants. */
  claimants: ProcessEntry[]
  leased: boolean
  complete: boolean
}

/** The Tenders and claimants of one home. It learns of them from themselves, never from the lock or the ledger. */
export class Arena {
  readonly env: Env
  /** Those that have not been struck. */
  readonly contenders = new Set<Child>()
  /** The ids that a complete index must have. */
  readonly conversations: string[]
  readonly #home: CodexHome
  readonly #ids = join(tempFolder(), 'ids')

  constructor(home: CodexHome) {
    writeFileSync(this.#ids, '')
    const codex = watchedCodex(
      currentCodex,
      `if (args.at(-1) === 'app-server' || args.includes('exec')) fs.appendFileSync(${JSON.stringify(this.#ids)}, process.env.TENDER_CHILD_ID + '\\n')`,
    )
    this.#home = home
    this.conversations = home.conversations.map(({ id }) => id)
    this.env = tenderEnv(home, { TENDER_CODEX: codex.executable, TMPDIR: tempFolder() })
    defer(async () => kill(...(await this.codexProcesses())))
  }

  addContender(): void {
    this.contenders.add(startTender(['recover', '--json'], this.env))
  }

  async codexProcesses(): Promise<ProcessEntry[]> {
    const ids = readFileSync(this.#ids, 'utf8').split('\n')
    return (await host.processes()).filter(({ childId }) => childId && ids.includes(childId))
  }

  /** As if the claimant were slow. Only its adoption then keeps a second one from being started. */
  expireLease(): void {
    if (this.#row()?.status === 'running') ageLease(this.#home, 0)
  }

  /** Checks the invariants at every look, until `condition` holds. */
  watch(condition: (sight: Sight) => unknown): Promise<Sight> {
    return until(async () => {
      throwIfInterrupted()
      const sight = await this.#look()
      return Boolean(await condition(sight)) && sight
    })
  }

  async #look(): Promise<Sight> {
    const supervisors = [...this.contenders].filter(saysItSupervises)
    const claimants = (await this.codexProcesses()).filter(({ pid, session }) => pid === session)
    const together = (await Promise.all(claimants.map(isAlive))).filter(Boolean).length
    const row = this.#row()
    // Once the index is complete the lock may change hands, and a Tender's last word may be out of date.
    if (row && row.status !== 'complete') assert(supervisors.length <= 1, 'Two Tenders supervise at once')
    // On a complete index, an app-server may be one that hands a stand-by back.
    const mayHandBack = row?.status === 'complete' && this.conversations.length > this.#home.conversations.length
    assert(together <= 1 || mayHandBack, 'Two claimants run at once')

    if (row?.status === 'complete') {
      assert.deepEqual(threadIds(this.#home), this.conversations, 'The index says complete and lacks conversations')
    }

    const leased = row?.status === 'running' && row.updated_at > Date.now() / 1000 - 600
    // Nobody is left to renew the lease, so its 15 minutes are skipped.
    if (leased && claimants.length === 0) ageLease(this.#home, 0)
    return { supervisor: supervisors[0], claimants, leased, complete: row?.status === 'complete' }
  }

  #row(): BackfillRow | undefined {
    try {
      return backfillRow(this.#home)
    } catch (error) {
      // A kill during Codex's first start leaves a journal that only the next start rolls back.
      if (/^SQLITE_(READONLY|BUSY)/.test(codeOf(error) ?? '')) return undefined
      throw error
    }
  }
}

function saysItSupervises({ output }: Child): boolean {
  const lastLine = output.stdout.split('\n').at(-2) ?? '{}'
  return ['waiting', 'claiming'].includes(JSON.parse(lastLine).event)
}

export function hasExited({ process }: Child): boolean {
  return process.exitCode !== null || process.signalCode !== null
}
