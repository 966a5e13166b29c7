import { X } from 'lucide-react'
import { type ReactNode, useLayoutEffect, useRef, useState } from 'react'
import { messageOf } from '../../shared/errors.ts'
import { closeDialog } from '../store.ts'
import { Button, IconButton } from './Button.tsx'
import './dialog.css'
import { keepInView } from './keep-in-view.ts'

interface ModalProps {
  label: string
  className?: string
  onClose?: () => void
  children: ReactNode
}

/** The browser's own modal: it traps the focus, and gives it back. The first `[data-autofocus]` or field gets it. */
export function Modal({ label, className = '', onClose = closeDialog, children }: ModalProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null)
  useLayoutEffect(() => {
    const dialog = ref.current
    dialog?.showModal()
    dialog?.querySelector<HTMLElement>('[data-autofocus], input, select')?.focus()
    return () => dialog?.close()
  }, [])
  return (
    <dialog
      ref={ref}
      className={className}
      aria-label={label}
      onCancel={(event) => {
        event.preventDefault()
        onClose()
      }}
      // A stray click outside must not discard what has been typed into a form.
      onMouseDown={({ target }) => target === ref.current && !ref.current.querySelector('form') && onClose()}
    >
      {children}
    </dialog>
  )
}

type DialogProps = Pick<ModalProps, 'onClose' | 'children'> & { title: string; wide?: boolean }

export function Dialog({ title, wide, onClose = closeDialog, children }: DialogProps): ReactNode {
  return (
    <Modal label={title} className={wide ? 'wide' : ''} onClose={onClose}>
      <div className="dialog-title row">
        <h2 className="grow">{title}</h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </div>
      <div className="dialog-body stack">{children}</div>
    </Modal>
  )
}

/** A `ref` that scrolls an answer in a dialog into view, and keeps it there as rows above it grow, until the user acts. */
export function scrollIntoView(element: HTMLElement | null): (() => void) | undefined {
  if (!element) return undefined
  const body = element.closest('.dialog-body') ?? element
  return keepInView(element, body, ['wheel', 'pointerdown', 'keydown'], (show) => {
    const observer = new MutationObserver(show)
    observer.observe(body, { childList: true, subtree: true, characterData: true })
    return observer
  })
}

/** Runs `work`, and keeps what it throws for the user to read. */
export function useAttempt(): { attempt(work: () => Promise<unknown>): void; busy: boolean; problem: ReactNode } {
  const [busy, setBusy] = useState(false)
  const [error, setError] = useState<string | null>(null)
  const run = async (work: () => Promise<unknown>): Promise<void> => {
    setBusy(true)
    setError(null)
    try {
      await work()
    } catch (thrown) {
      setError(messageOf(thrown))
    }
    setBusy(false)
  }
  const problem = error && (
    <p ref={scrollIntoView} role="alert" className="toned selectable" data-tone="error">
      {error}
    </p>
  )
  return { attempt: (work) => void (busy || run(work)), busy, problem }
}

/** Aborts when its component is unmounted, so that work which ends later does not close another dialog. */
export function useClosing(): AbortSignal {
  const [closing] = useState(() => new AbortController())
  useLayoutEffect(() => () => closing.abort(), [closing])
  return closing.signal
}

interface FormProps extends DialogProps {
  submit: string
  /** `field` gives the text of a named input. The dialog stays, with what was typed, if this throws. `closed` says that the user has left it. */
  onSubmit(field: (name: string) => string, closed: AbortSignal): Promise<unknown>
}

export function FormDialog({ title, submit, wide, onSubmit, onClose = closeDialog, children }: FormProps): ReactNode {
  const { attempt, busy, problem } = useAttempt()
  const closed = useClosing()
  return (
    <Dialog title={title} wide={wide} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault()
          const data = dataOf(event.currentTarget)
          attempt(async () => {
            await onSubmit((name) => String(data.get(name) ?? ''), closed)
            if (!closed.aborted) closeDialog()
          })
        }}
      >
        {children}
        {problem}
        <div className="dialog-actions row">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" aria-busy={busy}>
            {submit}
          </Button>
        </div>
      </form>
    </Dialog>
  )
}

/** A field of one line drops line breaks, so one that has not been edited gives the text that it began with. */
function dataOf(form: HTMLFormElement): FormData {
  const data = new FormData(form)
  for (const { name, type, value, defaultValue } of form.querySelectorAll('input'))
    if (type === 'text' && data.has(name) && value === defaultValue.replace(/[\r\n]/g, '')) data.set(name, defaultValue)
  return data
}
