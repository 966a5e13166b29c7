import { type ReactNode, useState } from 'react'
import type { HistoryHit, LostFolder, ResumePlace } from '../../shared/history/history.ts'
import { HISTORY_WORDS as WORDS } from '../../shared/words/history.ts'
import { call } from '../bridge.ts'
import { closeDialog, showToast } from '../store.ts'
import { goToPane } from '../terminal/terminals.ts'
import { Button } from '../ui/Button.tsx'
import { useAttempt, useClosing } from '../ui/Dialog.tsx'
import { keyOf } from './Hit.tsx'

/** Resumes a hit. `question` asks where, if its folder has gone, or says what went wrong. */
export function useResume(hit: HistoryHit | undefined): { resume(): void; busy: boolean; question: ReactNode } {
  const { attempt, busy, problem } = useAttempt()
  const closed = useClosing()
  const [asked, setAsked] = useState<{ key: string; lost?: LostFolder } | null>(null)
  const isAsked = hit && asked?.key === keyOf(hit)
  const lost = isAsked ? asked.lost : undefined

  /** `where` gives a folder to go on in, or null if the user thought better of it. */
  function resume(where?: () => Promise<string | null>): void {
    if (!hit) return
    attempt(async () => {
      setAsked({ key: keyOf(hit), lost })
      const folder = await where?.()
      if (folder === null) return
      const outcome = await call('history.resume', { conversation: hit.conversation, folder })
      if (!('paneId' in outcome)) return setAsked({ key: keyOf(hit), lost: outcome })
      if (outcome.note) showToast(outcome.note, 'error')
      if (closed.aborted) return
      closeDialog()
      // The dialog first gives the focus back to where it was.
      setTimeout(() => goToPane(outcome.paneId))
    })
  }
  const folderOf = async ({ folder, removed }: ResumePlace): Promise<string> => {
    if (!removed) return folder
    const { id, hostId, repository, branch } = removed
    return (await call('worktree.undo', { id, hostId, repository, branch })).path
  }
  const question = isAsked && (lost || problem) && (
    <div className="history-question stack close" role="group" aria-label="Where to go on" aria-busy={busy}>
      {lost && (
        <>
          <p role="alert" className="selectable">
            {WORDS.lostFolder(lost.lostFolder)} Where should it go on?
          </p>
          {lost.places.map((place, at) => (
            <Button
              key={place.folder}
              autoFocus={at === 0}
              title={place.folder}
              onClick={() => resume(() => folderOf(place))}
            >
              <span className="truncate">{place.removed ? `Restore ${place.removed.branch}` : place.folder}</span>
              <span className="muted">{WORDS.places[place.kind]}</span>
            </Button>
          ))}
          <Button
            autoFocus={lost.places.length === 0}
            onClick={() => resume(() => call('app.choose', { what: 'folder' }))}
          >
            Another folder…
          </Button>
        </>
      )}
      {problem}
    </div>
  )
  return { resume, busy, question }
}
