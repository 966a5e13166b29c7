import type { Finding } from '../findings.ts'
import type { Failure } from '../start-failures.ts'
import { closeFirst, finding, type SetAside, setAsideRemedy } from './findings.ts'
import { SAFE } from '../../words/notice.ts'

const WITHOUT_DAEMON =
  '"tender codex" and Codex panes run without the daemon, unless you have turned it on in Settings.'

export function brokenCodex({ kind, detail, paths }: Failure): Finding {
  return finding('codex-broken', {
    severity: 'error',
    summary: `${kind === 'codex-missing' ? 'Codex was not found.' : 'Codex does not start.'} ${detail}`,
    advice: `${SAFE} Install it again, as with "npm install -g @openai/codex", or choose another in Settings or with TENDER_CODEX.`,
    paths,
  })
}

export function rejectedConfig(complaint: string, path: string): Finding {
  return finding('config', {
    severity: 'error',
    summary: `Codex cannot use its configuration. ${complaint}`,
    advice: `${SAFE} Codex does not start in a terminal until that is corrected.`,
    paths: [path],
  })
}

/** `complaint` is null for a file that Codex accepts, and that is too small to hold a sign-in. */
export function brokenSignIn(complaint: string | null, path: string, command: string): Finding {
  return finding('auth', {
    severity: 'error',
    summary: complaint ? `Codex cannot read its saved sign-in. ${complaint}` : "Codex's saved sign-in is empty.",
    advice: `${SAFE} Sign out, and then sign in again.`,
    paths: [path],
    command,
    remedy: {
      kind: 'ask-first',
      action: 'sign-out',
      label: 'Sign out…',
      consequence: `Codex deletes ${path}, with any API key in it, and you sign in again. Conversations and settings stay.`,
    },
  })
}

export function brokenDaemonFiles(paths: string[], aside: SetAside): Finding {
  return finding('daemon', {
    severity: 'warning',
    summary:
      'The record of Codex\'s shared daemon is damaged, so a typed "codex" exits with "invalid pid file contents".',
    advice: `${SAFE} ${closeFirst(aside.holders)}The command moves the record into db-backups, and Codex makes a new one. ${WITHOUT_DAEMON}`,
    paths,
    remedy: setAsideRemedy(aside),
  })
}

export function frozenDaemon(paths: string[], command: string): Finding {
  return finding('daemon', {
    severity: 'warning',
    summary: 'Codex\'s shared daemon runs and does not answer, so a typed "codex" cannot start.',
    advice: `${SAFE} The command has Codex stop it, which can take a minute and ends any turn that runs in it. ${WITHOUT_DAEMON}`,
    count: 1,
    paths,
    remedy: { kind: 'command', label: 'Stop the daemon…', command, holders: [] },
  })
}

/** `what` completes "Tender could not check". */
export function unchecked(what: string, cause: string): Finding {
  return finding('unchecked', {
    id: `unchecked:${what}`,
    severity: 'warning',
    summary: `Tender could not check ${what}. ${cause}`,
    advice: 'Nothing was changed. Check again once the cause is gone.',
  })
}
