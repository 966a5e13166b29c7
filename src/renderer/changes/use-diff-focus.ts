import { type RefObject, useEffect, useLayoutEffect } from 'react'
import { flushSync } from 'react-dom'
import { SELECT_ALL } from '../commands/select-all.ts'

/**
 * Has a diff take the keys whenever its pane does, and hand them back when another file takes its place. Select All and
 * Copy act on its lines, since the browser knows only those that are drawn.
 */
export function useDiffFocus(
  scroller: RefObject<HTMLElement | null>,
  { selectAll, selectedText }: { selectAll(): void; selectedText(): string },
): void {
  useLayoutEffect(() => {
    const element = scroller.current
    const pane = element?.closest<HTMLElement>('.pane-view')
    const take = (): void => element?.focus({ preventScroll: true })
    if (document.activeElement === pane) take()
    pane?.addEventListener('focus', take)
    return () => {
      pane?.removeEventListener('focus', take)
      if (element?.contains(document.activeElement)) pane?.focus()
    }
  }, [scroller])
  useEffect(() => {
    const listening = new AbortController()
    const onSelectAll = (event: Event): void => {
      event.preventDefault()
      getSelection()?.removeAllRanges()
      // React would draw this later, and a quick copy would then take the lines from before.
      flushSync(selectAll)
    }
    const onCopy = (event: ClipboardEvent): void => {
      if (document.activeElement !== scroller.current || getSelection()?.isCollapsed === false) return
      event.preventDefault()
      event.clipboardData?.setData('text/plain', selectedText())
    }
    scroller.current?.addEventListener(SELECT_ALL, onSelectAll, listening)
    document.addEventListener('copy', onCopy, listening)
    return () => listening.abort()
  })
}
