import type { IndexStatus } from '../shared/index-status.ts'
import { fractionDone, progressText } from '../shared/words/figures.ts'
import { backupWarning, configWarning, indexNotice, indexSummary } from '../shared/words/index-notices.ts'
import type { Supervisor } from '../main/recovery/supervisor.ts'
import { noticeText, statusJson } from './status-report.ts'

const BAR_CELLS = 20
const CLEAR_LINE = '\r\x1b[K'

/** Shows a supervisor's work on standard error until the returned function is called. */
export function showProgress(supervisor: Supervisor): () => void {
  const { stderr } = process
  const said = new Set<string>()
  let lastKind = ''
  let lastBar = ''
  const say = (line: string): boolean => stderr.write(`${stderr.isTTY ? CLEAR_LINE : ''}${line}\n`)

  const draw = (): void => {
    const { status } = supervisor
    const now = Date.now()
    const warnings = [status.configProblem && configWarning(status.configProblem), ...status.backups.map(backupWarning)]
    for (const warning of warnings) {
      if (warning && !said.has(warning)) say(warning)
      if (warning) said.add(warning)
    }
    const notice = indexNotice(status, now)
    // The ending, good or bad, is for the command to report.
    if (status.verdict.state === 'ready' || status.failure) return
    if (notice.kind !== lastKind) say(noticeText(notice))
    lastKind = notice.kind
    const bar = barOf(status)
    // A line that wraps could not be redrawn.
    if (stderr.isTTY)
      stderr.write(CLEAR_LINE + `${bar}  ${indexSummary(status, now)}`.trim().slice(0, stderr.columns - 1))
    else if (bar && bar !== lastBar) say(bar)
    lastBar = bar
  }
  const stop = onChange(supervisor, draw)
  return () => {
    stop()
    if (stderr.isTTY) stderr.write(CLEAR_LINE)
  }
}

/** Prints one JSON event a line, whenever the phase, the state or the progress changes. */
export function printEvents(supervisor: Supervisor): () => void {
  let last = ''
  return onChange(supervisor, () => {
    const { status } = supervisor
    const key = JSON.stringify([status.phase, status.verdict.state, status.progress, status.supervisor])
    if (key !== last && status.phase !== 'idle' && status.phase !== 'gave-up') printEvent(status.phase, status)
    last = key
  })
}

export function printEvent(event: string, status: IndexStatus): void {
  const now = Date.now()
  console.log(JSON.stringify({ event, at: new Date(now), ...statusJson(status, now), backups: status.backups }))
}

function onChange(supervisor: Supervisor, listener: () => void): () => void {
  supervisor.on('change', listener)
  listener()
  return () => supervisor.off('change', listener)
}

function barOf({ progress }: IndexStatus): string {
  if (!progress?.filesTotal) return ''
  const filled = '#'.repeat(Math.floor(fractionDone(progress) * BAR_CELLS))
  return `[${filled.padEnd(BAR_CELLS, '-')}]  ${progressText(progress)}`
}
