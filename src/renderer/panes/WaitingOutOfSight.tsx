import { CircleAlert } from 'lucide-react'
import { type ReactNode, type RefObject, useEffect, useState } from 'react'
import { useApp } from '../store.ts'
import { goToPane } from '../terminal/terminals.ts'
import { isWaiting } from './PaneLabel.tsx'

type Props = { within: RefObject<HTMLElement | null>; withText?: boolean }

/** Counts a list's rows that need the user and are scrolled out of sight. Their `data-waiting` is a pane's id. */
export function WaitingOutOfSight({ within, withText }: Props): ReactNode {
  // Changes whenever other rows have to be observed.
  const rows = useApp(({ panes, activeWorkspaceId }) =>
    [activeWorkspaceId, ...panes.filter(isWaiting).map(({ id }) => id)].join(),
  )
  const [hidden, setHidden] = useState<{ rows: string; paneIds: string[] }>()
  useEffect(() => {
    const paneIds = new Set<string>()
    const note = (entries: IntersectionObserverEntry[]): void => {
      for (const { target, intersectionRatio } of entries)
        paneIds[intersectionRatio < 0.9 ? 'add' : 'delete'](target.getAttribute('data-waiting') ?? '')
      setHidden({ rows, paneIds: [...paneIds] })
    }
    const observer = new IntersectionObserver(note, { root: within.current, threshold: 0.9 })
    for (const row of within.current?.querySelectorAll('[data-waiting]') ?? []) observer.observe(row)
    return () => observer.disconnect()
  }, [within, rows])

  const [first] = hidden?.rows === rows ? hidden.paneIds : []
  if (!first) return null
  const text = `${hidden?.paneIds.length} out of sight`
  return (
    <button
      type="button"
      className="needs-you out-of-sight row"
      aria-label={`Needs you: ${text}`}
      title={`Needs you: ${text}`}
      onClick={() => goToPane(first)}
    >
      <CircleAlert size={13} />
      {withText ? text : hidden?.paneIds.length}
    </button>
  )
}
