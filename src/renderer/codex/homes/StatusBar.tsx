import { CircleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { CheckView, HomeView } from '../../../shared/codex/homes.ts'
import { checkSummary } from '../../../shared/codex/words/checks.ts'
import { usageLimitSummary } from '../../../shared/codex/words/homes.ts'
import { indexNotice, indexSummary } from '../../../shared/codex/words/index-notices.ts'
import { commandHint } from '../../commands/CommandIcon.tsx'
import { runCommand } from '../../commands/run-command.ts'
import { PastMessagesButton } from '../../notices/PastMessages.tsx'
import { isWaiting } from '../../panes/PaneLabel.tsx'
import { openDialog, useApp, useCheck } from '../../store.ts'
import { useNow } from '../../ui/use-now.ts'
import './homes.css'

export function StatusBar(): ReactNode {
  const { homes, checks, leftovers, compatRuntime, panes } = useApp()
  const waiting = panes.filter(isWaiting)
  return (
    <footer className="status-bar row">
      {waiting.length > 0 && (
        <button
          type="button"
          className="needs-you row"
          data-testid="needs-you"
          title={commandHint('next-attention')}
          onClick={() => runCommand('next-attention')}
        >
          <CircleAlert size={13} />
          {waiting.length} {waiting.length === 1 ? 'needs' : 'need'} you
        </button>
      )}
      {homes.map((home) => (
        <button
          key={home.id}
          type="button"
          className="row"
          data-testid="home-status"
          data-state={home.index?.verdict.state ?? (home.failure ? 'unreadable' : 'checking')}
          data-phase={home.index?.phase}
          data-findings={findingKinds(checks.find(({ key }) => key === home.index?.key))}
          onClick={() => openDialog({ kind: 'homes' })}
        >
          <HomeState home={home} name={home.kind === 'system' ? 'Codex' : home.name} />
        </button>
      ))}
      <span className="grow" />
      <PastMessagesButton />
      {leftovers.length > 0 && (
        <button type="button" onClick={() => openDialog({ kind: 'leftovers' })}>
          {leftovers.length} detached
        </button>
      )}
      {compatRuntime && (
        <span
          className="truncate"
          title="Official Electron could not be downloaded, so Tender runs on conda-forge's older build, which has no WebGL."
        >
          Compat runtime (Electron {compatRuntime})
        </span>
      )}
    </footer>
  )
}

/** The kinds of a home's findings, for QA. Undefined before the first check, and during a check or a repair. */
function findingKinds(check: CheckView | undefined): string | undefined {
  return check?.activity ? undefined : check?.findings?.map(({ kind }) => kind).join(' ')
}

/** A dot and a few words. A ready index is called ready only once the rest of its home has been checked. */
export function HomeState({ home, name }: { home: HomeView; name?: string }): ReactNode {
  const { index } = home
  const resting = index?.phase === 'idle' && index.verdict.state !== 'leased'
  const now = useNow(index !== null && !resting)
  const { tone, text: summary } = summaryOf(home, useCheck(index?.key), now)
  return (
    <>
      <span className="dot" data-tone={resting && tone === 'info' ? 'quiet' : tone} />
      <span className="home-state" title={name && `${name}: ${summary}`}>
        {name && <span className="truncate">{name}</span>}
        <span className="truncate">{name ? `: ${summary}` : summary}</span>
      </span>
    </>
  )
}

function summaryOf(home: HomeView, check: CheckView | undefined, now: number): { tone: string; text: string } {
  const { index, failure, usageLimit } = home
  if (!index) return { tone: failure ? 'error' : 'quiet', text: failure?.kind.replaceAll('-', ' ') ?? 'checking' }
  const { kind, tone } = indexNotice(index, now)
  if (kind !== 'ready') return { tone, text: indexSummary(index, now) }
  return usageLimit ? { tone: 'warning', text: usageLimitSummary(usageLimit) } : checkSummary(check)
}
