import type { KeyboardEvent, PointerEvent, ReactNode } from 'react'
import { SIDEBAR_WIDTHS } from '../../shared/limits.ts'
import { setSidebar, sidebarWidth, stepSidebar, withinLimits } from './sidebar-size.ts'

type Props = { onDrag(width: number | null): void }

/** The sidebar's right edge, which the mouse and the arrow keys move. `onDrag` gets widths that are not saved yet. */
export function SidebarEdge({ onDrag }: Props): ReactNode {
  const onPointerDown = (down: PointerEvent<HTMLDivElement>): void => {
    if (down.button !== 0) return
    const edge: HTMLElement = down.currentTarget
    const [start, dragging] = [sidebarWidth(), new AbortController()]
    const { signal } = dragging
    let width = start
    edge.setPointerCapture(down.pointerId)
    edge.addEventListener(
      'pointermove',
      ({ clientX }) => onDrag((width = withinLimits(start + clientX - down.clientX))),
      { signal },
    )
    edge.addEventListener(
      'lostpointercapture',
      () => {
        dragging.abort()
        if (width !== start) setSidebar({ sidebarWidth: width })
        onDrag(null)
      },
      { signal },
    )
  }
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    const steps = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[key]
    if (steps) stepSidebar(steps)
  }
  return (
    <div
      role="separator"
      aria-label="Resize the sidebar"
      aria-orientation="vertical"
      aria-valuemin={SIDEBAR_WIDTHS.min}
      aria-valuemax={SIDEBAR_WIDTHS.max}
      aria-valuenow={sidebarWidth()}
      className="sidebar-edge"
      tabIndex={0}
      onPointerDown={onPointerDown}
      onKeyDown={onKeyDown}
      onDoubleClick={() => setSidebar({ sidebarWidth: null })}
    />
  )
}
