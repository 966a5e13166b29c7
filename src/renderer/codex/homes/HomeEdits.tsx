import { FolderOpen } from 'lucide-react'
import { type ComponentProps, type ReactNode, useState } from 'react'
import type { HomeView } from '../../../shared/codex/homes.ts'
import { LOCATE_WORDS } from '../../../shared/codex/words/homes.ts'
import { act, call } from '../../bridge.ts'
import { Button, IconButton } from '../../ui/Button.tsx'
import { useAttempt } from '../../ui/Dialog.tsx'
import { Field } from '../../ui/Fields.tsx'
import { FailureNotice } from '../IndexNotice.tsx'

interface Props {
  home: Pick<HomeView, 'id' | 'name'>
  onDone(): void
}

export function RenameHome({ home, onDone }: Props): ReactNode {
  const save = (name: string): Promise<unknown> => call('home.rename', { homeId: home.id, name })
  return <OneFieldForm label="New name" initial={home.name} submit="Rename" save={save} onDone={onDone} />
}

/** Asks where a home's folder has gone. */
export function LocateHome({ home, onDone }: Props): ReactNode {
  const save = async (path: string): Promise<void> => {
    await call('home.locate', { homeId: home.id, path })
    act('home.refresh-all', undefined)
  }
  return (
    <OneFieldForm
      label={LOCATE_WORDS.question(home.name)}
      hint={LOCATE_WORDS.hint}
      choosesFolder
      submit="Use this folder"
      save={save}
      onDone={onDone}
    />
  )
}

type FailureProps = ComponentProps<typeof FailureNotice> & { home: HomeView | undefined }

/** A failure on a home. If the folder of an added or managed one is missing, it offers to locate it. */
export function HomeFailureNotice({ home, ...notice }: FailureProps): ReactNode {
  const [locating, setLocating] = useState(false)
  if (notice.failure.kind !== 'home-missing' || !home || home.kind === 'system') return <FailureNotice {...notice} />
  if (locating)
    return (
      <FailureNotice {...notice} onRetry={undefined}>
        <LocateHome home={home} onDone={() => setLocating(false)} />
      </FailureNotice>
    )
  return (
    <FailureNotice {...notice} remark={LOCATE_WORDS.remark}>
      <Button onClick={() => setLocating(true)}>{LOCATE_WORDS.button}</Button>
    </FailureNotice>
  )
}

interface FormProps extends Pick<Props, 'onDone'>, Pick<ComponentProps<typeof Field>, 'label' | 'hint'> {
  initial?: string
  choosesFolder?: boolean
  submit: string
  /** The form stays, with what was typed, if this throws. */
  save(text: string): Promise<unknown>
}

function OneFieldForm({ initial = '', choosesFolder, submit, save, onDone, ...field }: FormProps): ReactNode {
  const { attempt, busy, problem } = useAttempt()
  const [text, setText] = useState(initial)
  const browse = (): void => attempt(async () => setText((await call('app.choose', { what: 'folder' })) ?? text))
  return (
    <form
      className="home-edit stack"
      onSubmit={(event) => {
        event.preventDefault()
        attempt(() => save(text).then(onDone))
      }}
      onKeyDown={(event) => {
        if (event.key !== 'Escape') return
        // It would also close a dialog around the form.
        event.preventDefault()
        onDone()
      }}
    >
      <Field
        {...field}
        required
        autoFocus
        maxLength={4096}
        value={text}
        onFocus={({ target }) => target.select()}
        onChange={({ target }) => setText(target.value)}
        after={choosesFolder && <IconButton icon={FolderOpen} label="Choose a folder" onClick={browse} />}
      />
      {problem}
      <div className="row wrap">
        <Button type="submit" variant="primary" aria-busy={busy}>
          {submit}
        </Button>
        <Button onClick={onDone}>Cancel</Button>
      </div>
    </form>
  )
}
