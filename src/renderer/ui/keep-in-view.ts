/**
 * Scrolls an element into view, and again whenever the observer that `watch` starts calls `show`. It stops at the first
 * of `userEvents` in `area`, or when the returned function is called.
 */
export function keepInView(
  element: Element,
  area: Element,
  userEvents: (keyof HTMLElementEventMap)[],
  watch: (show: () => void) => MutationObserver | ResizeObserver,
): () => void {
  const show = (): void => element.scrollIntoView({ block: 'nearest' })
  const observer = watch(show)
  const done = new AbortController()
  done.signal.addEventListener('abort', () => observer.disconnect())
  for (const type of userEvents) area.addEventListener(type, () => done.abort(), { signal: done.signal, passive: true })
  show()
  return () => done.abort()
}
