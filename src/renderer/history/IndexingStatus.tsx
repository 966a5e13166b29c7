import type { ReactNode } from 'react'
import { count } from '../../shared/words/figures.ts'
import { HISTORY_WORDS as WORDS } from '../../shared/words/history.ts'
import { useApp } from '../store.ts'

/** Says what a search may be missing, and otherwise which keys there are. */
export function IndexingStatus(): ReactNode {
  const { progress, failure, unreadable, unreadableCount } = useApp(({ history }) => history)
  return (
    <div className="history-status stack close">
      {failure && (
        <p role="alert" className="toned selectable" data-tone="error">
          {failure}
        </p>
      )}
      {unreadableCount > 0 && (
        <details>
          <summary className="toned" data-tone="warning">
            {count(unreadableCount)} could not be read
          </summary>
          <ul className="selectable" tabIndex={0} aria-label="What could not be read">
            {unreadable.map((one) => (
              <li key={one.path}>{WORDS.unreadable(one)}</li>
            ))}
            {unreadableCount > unreadable.length && (
              <li>{WORDS.moreUnreadable(unreadableCount - unreadable.length)}</li>
            )}
          </ul>
        </details>
      )}
      <p className="muted">{progress ? WORDS.progress(progress) : WORDS.keys}</p>
      {progress && <progress aria-label="Indexed" value={progress.done} max={progress.total} />}
    </div>
  )
}
