import { type RefObject, useEffect } from 'react'
import { keepInView } from './keep-in-view.ts'

/**
 * Scrolls a list to its current item, and again whenever the list or its items change size. It stops once the user
 * turns to the list, who may be looking for another item.
 */
export function useKeptInView(item: RefObject<HTMLElement | null>, isCurrent: boolean, listSelector: string): void {
  useEffect(() => {
    const list = item.current?.closest(listSelector)
    if (!isCurrent || !item.current || !list) return undefined
    return keepInView(item.current, list, ['wheel', 'pointerdown', 'focusin'], (show) => {
      const observer = new ResizeObserver(show)
      for (const element of [list, ...list.children]) observer.observe(element)
      return observer
    })
  }, [item, isCurrent, listSelector])
}
