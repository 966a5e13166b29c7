import type { Liveness } from '../../processes.ts'
import { countdown, duration } from '../../words/figures.ts'
import { failureOfVerdict, type IndexStatus, LEASE_SECONDS } from '../index-status.ts'
import { nameOfDatabase } from './databases.ts'
import { failureNotice } from './failure-notices.ts'
import { type Notice, SAFE } from './notice.ts'
import { fractionDone } from './progress.ts'

export { backupWarning } from './databases.ts'

/** Codex adds a row for nearly every file, and the largest take well under this. */
const STALLED_AFTER_MS = 120_000

/** Less than this since the last sign of life, and a lease's holder is described as at work. */
const RECENT_MS = 15_000

/** Clocks that share a disk may differ by this much with nothing wrong. */
const CLOCK_SLACK_MS = 60_000

const INTERRUPTED = `Codex's history index was interrupted. ${SAFE}`
const INDEXING = `Codex is indexing its history. ${SAFE}`
const PREPARING = indexing(
  'Codex is preparing its database.',
  'After an update or a rebuild, its first start has to run alone.',
)

/** What to tell the user about an index. The window and the CLI say the same. */
export function indexNotice(status: IndexStatus, now: number): Notice {
  const { verdict, failure, supervisor } = status
  if (status.checking) {
    const headline = `Tender is checking ${nameOfDatabase(status.checking)} for damage.`
    return { kind: 'checking', tone: 'info', headline, advice: 'Codex starts once that is done.', actions: [] }
  }
  if (failure) return failureNotice(failure)
  if (status.claimantRuns) return claimingNotice(status, now)
  if (verdict.state === 'ready' && status.phase === 'idle') return readyNotice(status)
  if (supervisor?.liveness.kind === 'alive' && supervisor.liveness.stopped) {
    const { pid, liveness } = supervisor
    return {
      kind: 'suspended-owner',
      tone: 'warning',
      headline: `Codex's history index is waiting for a Tender that is not running. ${SAFE}`,
      advice: lockHolderText({ owner: pid === null ? null : { pid }, liveness }),
      actions: [],
    }
  }
  if (supervisor?.liveness.kind === 'unknown') {
    return {
      kind: 'foreign-lock',
      tone: 'warning',
      headline: `A Tender that cannot be checked is supervising this index. ${SAFE}`,
      advice: `Its lock stays, because ${supervisor.liveness.cause}. Release it only if that Tender is not running.`,
      actions: ['release-lock'],
    }
  }
  switch (verdict.state) {
    case 'ready':
      return PREPARING
    case 'leased':
      return leasedNotice(status, verdict.leaseExpiresAt, now)
    case 'stale':
      return waiting(INTERRUPTED, isSupervised(status) ? 'Indexing is about to resume.' : 'Indexing can resume now.')
    case 'unindexed':
      return waiting('Codex has not indexed this home yet.', 'It has to before it can start.')
    case 'busy':
      return { ...waiting(`Codex's database is busy. ${SAFE}`, 'Another program is writing to it.'), kind: 'busy' }
    case 'damaged':
    case 'unreadable':
      return failureNotice({
        kind: failureOfVerdict(verdict)?.kind ?? verdict.state,
        detail: verdict.cause,
        paths: [verdict.database ?? status.sqliteHome],
      })
    case 'unsupported':
      return notChecked(`${verdict.cause.replace(/\.?$/, '.')} Codex is started as it is.`)
    case 'uninspectable':
      return notChecked(verdict.cause)
  }
}

/** A few words for the status bar. */
export function indexSummary(status: IndexStatus, now: number): string {
  const { kind } = indexNotice(status, now)
  const { verdict, progress } = status
  if (kind === 'waiting' && clockLead(status, now) > 0) return 'check the clock'
  if (kind === 'waiting' && verdict.state === 'leased') return `resumes in ${countdown(verdict.leaseExpiresAt - now)}`
  if (kind === 'waiting') return verdict.state === 'stale' ? 'interrupted' : 'not indexed'
  if (kind === 'unsupported') return 'not checked'
  if (kind !== 'indexing') return kind === 'codex-missing' ? 'Codex not found' : kind.replaceAll('-', ' ')
  const left = timeLeft(status)
  return `indexing${progress ? ` ${Math.floor(fractionDone(progress) * 100)}%` : ''}${left ? `, ${left} left` : ''}`
}

function readyNotice({ startedOnDamage }: IndexStatus): Notice {
  if (startedOnDamage.length === 0) {
    return { kind: 'ready', tone: 'good', headline: "Codex's history index is ready.", advice: '', actions: [] }
  }
  return {
    kind: 'started-anyway',
    tone: 'warning',
    headline: `Codex is working on a damaged database, as you chose. ${SAFE}`,
    advice: `"tender doctor", or Codex Homes in the app, gives the command that sets ${startedOnDamage.map(nameOfDatabase).join(' and ')} aside.`,
    actions: ['reveal'],
  }
}

/** How far ahead of this computer's clock the index was last saved. Zero if the clocks agree. */
function clockLead({ verdict }: IndexStatus, now: number): number {
  const leadMs = verdict.state === 'leased' ? verdict.leaseExpiresAt - LEASE_SECONDS * 1000 - now : 0
  return leadMs > CLOCK_SLACK_MS ? leadMs : 0
}

function claimingNotice(status: IndexStatus, now: number): Notice {
  const { verdict, advancedAt } = status
  if (verdict.state === 'ready') return PREPARING
  const quietMs = now - (advancedAt ?? now)
  if (quietMs > STALLED_AFTER_MS && status.phase === 'claiming') {
    return {
      kind: 'stalled',
      tone: 'warning',
      headline: `Indexing has not advanced for ${duration(quietMs)}. ${SAFE}`,
      advice: 'Codex may be reading a very large conversation. A restart can cost up to 15 minutes of waiting.',
      actions: ['restart-claimant'],
    }
  }
  // The claimant starts a little early, and has not begun while the old lease still has seconds to run.
  const leaseLeftMs = verdict.state === 'leased' ? verdict.leaseExpiresAt - now : Infinity
  if (leaseLeftMs < RECENT_MS) return resumesIn(status, leaseLeftMs)
  const left = timeLeft(status)
  return indexing(INDEXING, left ? `About ${left} to go.` : '')
}

/** The row names no owner, so this reports what is seen and never guesses whether the holder lives. */
function leasedNotice(status: IndexStatus, expiresAt: number, now: number): Notice {
  const quietMs = now - (status.advancedAt ?? expiresAt - LEASE_SECONDS * 1000)
  if (status.advancedAt !== null && quietMs < RECENT_MS) {
    return indexing(INDEXING, `Another Codex process is doing it, and advanced ${duration(quietMs)} ago.`)
  }
  const leadMs = clockLead(status, now)
  if (leadMs > 0) {
    const advice =
      `It was last saved at a time that is ${duration(leadMs)} ahead of this computer's clock. Correct the clock if it is wrong. ` +
      `Otherwise Codex lets indexing resume only in ${duration(expiresAt - now)}.`
    const headline = `Codex's history index is unfinished, and is dated in the future. ${SAFE}`
    return { ...waiting(headline, advice), tone: 'warning' }
  }
  if (isSupervised(status)) return resumesIn(status, expiresAt - now)
  const advice = `It last saved its place ${duration(quietMs)} ago. Codex allows a takeover in ${duration(expiresAt - now)}.`
  return waiting(`Codex's history index is unfinished. ${SAFE}`, advice)
}

function resumesIn(status: IndexStatus, ms: number): Notice {
  const left = timeLeft(status)
  const then = left ? `, then takes about ${left}` : ''
  return waiting(INTERRUPTED, `Indexing resumes by itself in ${countdown(ms)}${then}.`)
}

function timeLeft({ progress, bytesPerSecond }: IndexStatus): string | null {
  if (!progress || !bytesPerSecond) return null
  return duration(((progress.bytesTotal - progress.bytesDone) / bytesPerSecond) * 1000)
}

export function isSupervised({ phase, claimantRuns, supervisor }: IndexStatus): boolean {
  return claimantRuns || (phase !== 'idle' && phase !== 'gave-up') || supervisor?.liveness.kind === 'alive'
}

function waiting(headline: string, advice: string): Notice {
  return { kind: 'waiting', tone: 'info', headline, advice, actions: [] }
}

function indexing(headline: string, advice: string): Notice {
  return { kind: 'indexing', tone: 'info', headline, advice, actions: [] }
}

function notChecked(advice: string): Notice {
  return {
    kind: 'unsupported',
    tone: 'warning',
    headline: "Codex's history index was not checked.",
    advice,
    actions: [],
  }
}

/** Names the Tender that holds a lock, for whoever waits for it. It takes what `OwnerLock.acquire` gives. */
export function lockHolderText({ owner, liveness }: { owner: { pid: number } | null; liveness: Liveness }): string {
  const tender = `Another Tender, process ${owner?.pid ?? 'unknown'},`
  if (liveness.kind === 'unknown') return `${tender} cannot be checked, because ${liveness.cause}.`
  if (liveness.kind === 'dead') return `${tender} has ended.`
  return liveness.stopped
    ? `${tender} is suspended. Resume it with "fg" in its terminal, or end it.`
    : `${tender} is at work on it.`
}

export function configWarning(problem: string): string {
  return `Codex cannot read its configuration, and will not open a conversation until it is corrected. ${problem}`
}

export function unrecordedWarning(dataFolder: string): string {
  return `Codex starts, but Tender could not clean up after a crash, as it cannot write to ${dataFolder}`
}

/** Why a waiting card offers no "Start now". */
export function noStandByText(pinnedBy: string): string {
  return `Codex cannot start on a stand-by meanwhile, because ${pinnedBy} fixes where its index is.`
}
