import type { ReactNode } from 'react'
import type { CheckView, HomeView } from '../../shared/homes.ts'
import { checkSummary } from '../../shared/words/checks.ts'
import { indexNotice, indexSummary } from '../../shared/words/index-notices.ts'
import { openDialog, useApp, useCheck } from '../store.ts'
import { useNow } from '../ui/use-now.ts'
import './homes.css'

export function StatusBar(): ReactNode {
  const { homes, checks, leftovers, compatRuntime } = useApp()
  return (
    <footer className="status-bar row">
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

/**
 * The kinds of a home's findings, for QA. Undefined until the home has been checked, and while a check or a repair
 * runs.
 */
function findingKinds(check: CheckView | undefined): string | undefined {
  return check?.activity ? undefined : check?.findings?.map(({ kind }) => kind).join(' ')
}

/** A dot and a few words. A ready index is called ready only once the rest of its home has been checked. */
export function HomeState({ home: { index, failure }, name }: { home: HomeView; name?: string }): ReactNode {
  const resting = index?.phase === 'idle' && index.verdict.state !== 'leased'
  const now = useNow(index !== null && !resting)
  const check = useCheck(index?.key)
  const notice = index && indexNotice(index, now)
  const { tone, text: summary } =
    notice?.kind === 'ready'
      ? checkSummary(check)
      : index && notice
        ? { tone: notice.tone, text: indexSummary(index, now) }
        : { tone: failure ? 'error' : 'quiet', text: failure?.kind.replaceAll('-', ' ') ?? 'checking' }
  return (
    <>
      <span className="dot" data-tone={resting && tone === 'info' ? 'quiet' : tone} />
      <span className="truncate">{name ? `${name}: ${summary}` : summary}</span>
    </>
  )
}
