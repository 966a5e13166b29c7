/**
 * Drops the second half of a double click when it lands on another button than the first did, or off that one. The first
 * click has then moved things, and the second would remove the next home, close the dialog that has shrunk from under
 * it, or tick a box, open a row or take the focus in the one that has opened.
 * A button marked `data-once` gets only the first half too.
 */
export function dropStrayClicks(): void {
  let first: Element | null = null
  const listener = (event: MouseEvent): void => {
    const { target } = event
    const pressed =
      target instanceof HTMLDialogElement ? target : target instanceof Element ? target.closest('button') : null
    if (event.detail <= 1) first = pressed
    else if (pressed !== first || pressed?.hasAttribute('data-once')) {
      event.preventDefault()
      event.stopPropagation()
    }
  }
  for (const type of ['mousedown', 'click', 'dblclick'] as const)
    window.addEventListener(type, listener, { capture: true })
}
