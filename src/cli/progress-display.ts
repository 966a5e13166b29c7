import type { Supervisor } from '../main/codex/recovery/supervisor.ts'
import type { IndexStatus } from '../shared/codex/index-status.ts'
import { backupWarning, configWarning, indexNotice, indexSummary } from '../shared/codex/words/index-notices.ts'
import { fractionDone, progressText } from '../shared/codex/words/progress.ts'
import { noticeText, statusJson } from './status-report.ts'
import { CLEAR_LINE } from './text.ts'

const BAR_CELLS = 20

/** A check of the databases is usually over before anyone could read of it. */
const LONG_CHECK_MS = 1000

/** Shows a supervisor's work on standard error until the returned function is called. */
export function showProgress(supervisor: Supervisor): () => void {
  const { stderr } = process
  const said = new Set<string>()
  let lastKind = ''
  let lastBar = ''
  const say = (line: string): boolean => stderr.write(`${stderr.isTTY ? CLEAR_LINE : ''}${line}\n`)

  const stop = supervisor.follow((status) => {
    const now = Date.now()
    const warnings = [status.configProblem && configWarning(status.configProblem), ...unreportedBackups(supervisor)]
    for (const warning of warnings) {
      if (warning && !said.has(warning)) say(warning)
      if (warning) said.add(warning)
    }
    const notice = indexNotice(status, now)
    // The ending, good or bad, is for the command to report.
    if (status.failure || status.checking || (status.verdict.state === 'ready' && status.phase !== 'following')) return
    if (notice.kind !== lastKind) say(noticeText(notice))
    lastKind = notice.kind
    const bar = barOf(status)
    // A line that wraps could not be redrawn.
    if (stderr.isTTY)
      stderr.write(CLEAR_LINE + `${bar}  ${indexSummary(status, now)}`.trim().slice(0, stderr.columns - 1))
    else if (bar && bar !== lastBar) say(bar)
    lastBar = bar
  })
  return () => {
    stop()
    if (stderr.isTTY) stderr.write(CLEAR_LINE)
  }
}

/** Names a check of the databases on standard error once it has taken a while, until the returned function is called. */
export function showLongCheck(supervisor: Supervisor): () => void {
  let named: string | null = null
  const timer = setInterval(() => {
    const { status } = supervisor
    if (status.checking && status.checking !== named) console.error(noticeText(indexNotice(status, Date.now())))
    named = status.checking
  }, LONG_CHECK_MS)
  return () => clearInterval(timer)
}

const reportedBackups = new Set<string>()

/** The words for each database that was set aside and that this command has not yet spoken of. */
export function unreportedBackups({ setAside }: Supervisor): string[] {
  const unreported = setAside.filter((path) => !reportedBackups.has(path))
  for (const path of unreported) reportedBackups.add(path)
  return unreported.map(backupWarning)
}

/** Prints one JSON event a line, whenever the phase, the state or the progress changes. */
export function printEvents(supervisor: Supervisor): () => void {
  let last = ''
  return supervisor.follow((status) => {
    const key = JSON.stringify([status.phase, status.verdict.state, status.progress, status.supervisor])
    if (key !== last && status.phase !== 'idle' && status.phase !== 'gave-up') printEvent(status.phase, status)
    last = key
  })
}

export function printEvent(event: string, status: IndexStatus, fields: object = {}): void {
  const now = Date.now()
  const head = { event, at: new Date(now) }
  console.log(JSON.stringify({ ...head, ...statusJson(status, now), backups: status.backups, ...fields }))
}

function barOf({ progress }: IndexStatus): string {
  if (!progress?.filesTotal) return ''
  const filled = '#'.repeat(Math.floor(fractionDone(progress) * BAR_CELLS))
  return `[${filled.padEnd(BAR_CELLS, '-')}]  ${progressText(progress)}`
}
