import { type RefObject, useEffect } from 'react'

/**
 * Scrolls a list to its current item, and again whenever the list or its items change size. It stops once the user
 * turns to the list, who may be looking for another item.
 */
export function useKeptInView(item: RefObject<HTMLElement | null>, isCurrent: boolean, listSelector: string): void {
  useEffect(() => {
    const list = item.current?.closest(listSelector)
    if (!isCurrent || !list) return undefined
    const show = (): void => item.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' })
    const observer = new ResizeObserver(show)
    const done = new AbortController()
    done.signal.addEventListener('abort', () => observer.disconnect())
    for (const type of ['wheel', 'pointerdown', 'focusin'])
      list.addEventListener(type, () => done.abort(), { signal: done.signal, passive: true })
    for (const element of [list, ...list.children]) observer.observe(element)
    show()
    return () => done.abort()
  }, [item, isCurrent, listSelector])
}
