import { type IndexStatus, isInterrupted } from '../shared/codex/index-status.ts'
import { configWarning, indexNotice, isSupervised } from '../shared/codex/words/index-notices.ts'
import { type Notice, type NoticeAction, sentences } from '../shared/codex/words/notice.ts'
import { forNamedHome } from './named-home.ts'

/** What stands in a terminal for a button of the window. */
const COMMANDS: Partial<Record<NoticeAction, string>> = {
  retry: 'To retry, run "tender recover".',
  rebuild: 'To agree to that, run "tender recover --rebuild".',
  'start-anyway': 'To start anyway, run "tender codex --start-anyway".',
  'release-lock': 'To release it, run "tender recover --release-lock".',
}

export function noticeText({ headline, advice, actions }: Notice): string {
  return forNamedHome(sentences(headline, advice, ...actions.map((action) => COMMANDS[action])))
}

/** Why an index did not become ready: the notice, and then the words of Codex or of the system. */
export function gaveUpText(status: IndexStatus): string {
  return [noticeText(indexNotice(status, Date.now())), status.failure?.detail].filter(Boolean).join('\n')
}

export function adviceFor(status: IndexStatus, now: number): string {
  const notice = indexNotice(status, now)
  return sentences(
    noticeText(notice),
    notice.kind === 'waiting' && !isSupervised(status) && forNamedHome('Run "tender recover" to see it through.'),
    status.configProblem && configWarning(status.configProblem),
  )
}

/** The JSON of `tender status`, and of each event of `tender recover`. Scripts rely on it: never drop a field. */
export function statusJson(status: IndexStatus, now: number): object {
  const { home, sqliteHome, verdict, progress, supervisor, failure, configProblem } = status
  return {
    home,
    sqliteHome,
    database: verdict.database,
    state: verdict.state,
    leaseExpiresAt: isInterrupted(verdict) ? new Date(verdict.leaseExpiresAt).toJSON()?.replace('.000Z', 'Z') : null,
    progress,
    supervisor: supervisor && { host: supervisor.host, pid: supervisor.pid, liveness: supervisor.liveness.kind },
    advice: adviceFor(status, now),
    cause: causeOf(status),
    failure: failure?.kind ?? null,
    configProblem,
  }
}

export function causeOf({ failure, verdict }: IndexStatus): string | null {
  return failure?.detail ?? ('cause' in verdict ? verdict.cause : null)
}
