import { type RefObject, useEffect, useEffectEvent, useRef } from 'react'

/** Enough to read a few lines, and to reach for a button. */
const READING_SECONDS = 20

/**
 * Calls `onSeen` once an element has been in plain view, in the focused window, for long enough to be read. It waits
 * while the element is in use. `needsPresence` counts only from a key or a move of the mouse, since a window keeps the
 * focus when its user leaves the desk. A new `subject` begins again.
 */
export function useSeen(
  subject: string | null,
  needsPresence: boolean,
  onSeen: () => void,
): RefObject<HTMLDivElement | null> {
  const ref = useRef<HTMLDivElement>(null)
  const seen = useEffectEvent(onSeen)
  useEffect(() => {
    if (subject === null) return
    let [seconds, isPresent] = [0, !needsPresence]
    const done = new AbortController()
    for (const type of ['keydown', 'pointermove'])
      window.addEventListener(type, () => (isPresent ||= isInView(ref.current)), { capture: true, signal: done.signal })
    const timer = setInterval(() => {
      if (isPresent && isInView(ref.current)) seconds += 1
      if (seconds < READING_SECONDS || isInUse(ref.current)) return
      done.abort()
      seen()
    }, 1000)
    done.signal.addEventListener('abort', () => clearInterval(timer))
    return () => done.abort()
  }, [subject, needsPresence])
  return ref
}

/** Not in a hidden tab, scrolled away or under a dialog. */
function isInView(element: HTMLElement | null): boolean {
  if (!element || !document.hasFocus()) return false
  const { x, y, width, height } = element.getBoundingClientRect()
  return element.contains(document.elementFromPoint(x + width / 2, y + height / 2))
}

function isInUse(element: HTMLElement | null): boolean {
  const selection = getSelection()
  const isSelected = selection?.isCollapsed === false && element?.contains(selection.anchorNode)
  return Boolean(isSelected || element?.matches(':hover, :focus-within'))
}
