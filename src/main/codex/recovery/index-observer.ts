import { EventEmitter } from 'node:events'
import type { Verdict } from '../../../shared/codex/index-status.ts'
import type { Failure } from '../../../shared/codex/start-failures.ts'
import type { Run } from '../../process/run.ts'
import { type Home, relocateHome } from '../home/home.ts'
import { inspectIndex } from '../index/databases.ts'
import type { FileStamp } from '../index/file-stamp.ts'
import { BackupWatch } from './backup-watch.ts'
import { type Checked, DatabaseCheck } from './database-check.ts'
import { homeToIndex } from './indexed-home.ts'
import { type ClaimantOutcome, type Event, isOpen, needsCheck, type State } from './supervisor-machine.ts'

/** What a caller says along with asking for a ready index. */
export interface IndexRequest {
  /** This Codex has not started on this index before. */
  firstStart?: boolean
  /** The user asked, so start over even after giving up. */
  retry?: boolean
  /** The user agrees to lose a damaged database. */
  rebuild?: boolean
  /** The user agrees to start Codex on a damaged database, which it may then rebuild or go on using. */
  startAnyway?: boolean
}

/** Turns reads of one index into its supervisor's events, and checks the databases before any that opens the gate. */
export class IndexObserver extends EventEmitter<{ change: []; backup: [path: string] }> {
  readonly databases = new DatabaseCheck(() => this.emit('change'))
  readonly backups: BackupWatch
  /** The home whose history a claimant indexes. */
  home: Home
  /** Until a caller has asked for a ready index, reads store nothing. */
  #isWanted = false

  constructor(run: Run, home: Home) {
    super()
    this.backups = new BackupWatch(run)
    this.home = home
  }

  async offerHome(offered: Home): Promise<void> {
    const present = this.home
    const chosen = await homeToIndex(present, offered, this.#isWanted)
    if (this.home.path !== present.path) return this.offerHome(offered)
    if (chosen === offered) this.#setHome(offered)
  }

  /** Throws if the home is gone. */
  async relocate(): Promise<void> {
    const before = this.home
    const now = await relocateHome(before)
    if (this.home === before) this.#setHome(now)
  }

  /** Reads the index, and reports any rebuild since the last read. */
  async inspect(): Promise<Verdict> {
    const home = this.home
    const [verdict, setAside] = await Promise.all([
      inspectIndex(home),
      this.#isWanted ? this.backups.findNew(home) : [],
    ])
    for (const path of setAside) this.emit('backup', path)
    return verdict
  }

  async wanted(state: State, request: IndexRequest): Promise<Event> {
    const { firstStart = false, retry = false, rebuild = false, startAnyway = false } = request
    this.#isWanted = true
    const read = await this.inspect()
    const begins = state.phase.kind === 'idle' || (state.phase.kind === 'gave-up' && retry)
    const agrees = begins && (rebuild || startAnyway)
    const isDue = agrees || needsCheck(begins ? { ...state, phase: { kind: 'locking' } } : state, read)
    const { verdict, damage } = await this.#checkIf(isDue, read, agrees ? 'contents' : 'identity')
    if (damage && !agrees) return { type: 'found-damage', failure: damage, verdict }
    if (damage && startAnyway) await this.databases.accept(this.home, damage.paths)
    const isDamaged = damage !== null || read.state === 'damaged'
    return { type: 'wanted', verdict, firstStart, retry, rebuild: agrees && isDamaged }
  }

  async inspected(state: State, read: Verdict): Promise<Event> {
    const { verdict, damage } = await this.#checkIf(needsCheck(state, read), read, 'identity')
    return damage ? { type: 'found-damage', failure: damage, verdict } : { type: 'inspected', verdict }
  }

  async verified(state: State): Promise<Event | null> {
    const { verdict, damage } = await this.#checkIf(isOpen(state), state.verdict, 'contents')
    return damage && { type: 'found-damage', failure: damage, verdict }
  }

  async claimantEnded({ rebuild }: State, outcome: ClaimantOutcome, claimedFrom: Verdict): Promise<Event> {
    const read = await this.inspect()
    const isDue = outcome.kind !== 'found-damage' && (rebuild || read.state === 'ready')
    const { verdict, damage } = await this.#checkIf(isDue, read, 'identity')
    return { type: 'claimant-ended', outcome: withDamage(outcome, damage, rebuild), claimedFrom, verdict }
  }

  /** Checks the databases, if that is due. If a plain read shows damage, earlier passes no longer count. */
  async #checkIf(isDue: boolean, verdict: Verdict, part: keyof FileStamp): Promise<Checked> {
    if (!isDue) return { verdict, damage: null }
    return this.databases.check(this.home, verdict, verdict.state === 'damaged' ? 'contents' : part)
  }

  #setHome(home: Home): void {
    const shown = ({ path, configProblem, pinnedBy }: Home): string => JSON.stringify([path, configProblem, pinnedBy])
    const differs = shown(home) !== shown(this.home)
    this.home = home
    if (differs) this.emit('change')
  }
}

/**
 * A claimant's outcome, corrected by the check that followed it. After a rebuild that the user agreed to, damage that
 * is still there is damage that this Codex does not mend.
 */
function withDamage(outcome: ClaimantOutcome, damage: Failure | null, rebuild: boolean): ClaimantOutcome {
  if (damage === null) return outcome
  if (!rebuild) return { kind: 'found-damage', failure: damage }
  const hasOtherCause = outcome.kind === 'failed' && !['damaged', 'exits'].includes(outcome.failure.kind)
  return hasOtherCause ? outcome : { kind: 'found-damage', failure: { ...damage, kind: 'not-rebuilt' } }
}
