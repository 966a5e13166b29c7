import type { ReactNode } from 'react'
import { create } from 'zustand'
import { scrollIntoView } from '../ui/Dialog.tsx'

/** So much of the end of the output is shown. */
const OUTPUT_LENGTH = 20_000

interface Progress {
  wait: string
  output: string
}

const NOTHING_YET: Progress = { wait: '', output: '' }

/** Of the latest request that has told of any. */
const useProgress = create<Progress & { requestId: string }>(() => ({ requestId: '', ...NOTHING_YET }))

window.tender.on('worktree-progress', ({ requestId, kind, text }) =>
  useProgress.setState((latest) => {
    const { wait, output } = latest.requestId === requestId ? latest : NOTHING_YET
    if (kind === 'wait') return { requestId, wait: text, output }
    // A progress bar draws each state over the last.
    const lines = (output + text).slice(-OUTPUT_LENGTH).replace(/^.*\r(?=.)/gm, '')
    return { requestId, wait, output: lines }
  }),
)

/** What the making of worktrees, or a merge, waits for, and what its hooks have printed. */
export function MakingProgress({ requestId, isOver }: { requestId: string; isOver?: boolean }): ReactNode {
  const { wait, output, requestId: latest } = useProgress()
  if (latest !== requestId || (isOver ? output : wait) === '') return null
  return (
    <div ref={scrollIntoView} className="making-progress stack">
      {!isOver && <p role="status">{wait} Cancel undoes it all.</p>}
      {output !== '' && (
        <div className="making-output" role="log" aria-label="Output" tabIndex={0}>
          <pre className="selectable">{output}</pre>
        </div>
      )}
    </div>
  )
}
