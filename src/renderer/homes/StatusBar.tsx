import type { ReactNode } from 'react'
import type { HomeView } from '../../shared/homes.ts'
import { indexNotice, indexSummary } from '../../shared/words/index-notices.ts'
import { openDialog, useApp } from '../store.ts'
import { useNow } from '../ui/use-now.ts'
import './homes.css'

export function StatusBar(): ReactNode {
  const { homes, leftovers, compatRuntime } = useApp()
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

/** A dot and a few words. */
export function HomeState({ home: { index, failure }, name }: { home: HomeView; name?: string }): ReactNode {
  const resting = index?.phase === 'idle' && index.verdict.state !== 'leased'
  const now = useNow(index !== null && !resting)
  const tone = index ? indexNotice(index, now).tone : failure ? 'error' : 'quiet'
  const summary = index ? indexSummary(index, now) : failure ? failure.kind.replaceAll('-', ' ') : 'checking'
  return (
    <>
      <span className="dot" data-tone={resting && tone === 'info' ? 'quiet' : tone} />
      <span className="truncate">{name ? `${name}: ${summary}` : summary}</span>
    </>
  )
}
