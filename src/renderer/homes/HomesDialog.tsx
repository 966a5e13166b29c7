import { FolderOpen } from 'lucide-react'
import { type FormEvent, type ReactNode, useEffect, useState } from 'react'
import { act, call } from '../bridge.ts'
import { useApp } from '../store.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Dialog, useAttempt } from '../ui/Dialog.tsx'
import { Field } from '../ui/Fields.tsx'
import { HomeSection } from './HomeSection.tsx'

export function HomesDialog(): ReactNode {
  const homes = useApp((state) => state.homes)
  const { attempt, problem } = useAttempt()
  const [path, setPath] = useState('')
  const [name, setName] = useState('')
  useEffect(() => act('home.refresh-all', undefined), [])

  const submitting = (work: () => Promise<void>, clear: (text: string) => void) => (event: FormEvent) => {
    event.preventDefault()
    attempt(async () => {
      await work()
      clear('')
      act('home.refresh-all', undefined)
    })
  }
  const browse = (): void => attempt(async () => setPath((await call('app.choose-folder', undefined)) ?? path))
  return (
    <Dialog title="Codex homes" wide>
      <p className="muted" tabIndex={-1} data-autofocus>
        A home holds one account with its settings and history. Each is supervised by itself.
      </p>
      {homes.map((home) => (
        <HomeSection key={home.id} home={home} />
      ))}
      <div className="home-forms">
        <form onSubmit={submitting(() => call('home.add', { path: path.trim() }), setPath)}>
          <Field
            label="Add an existing home"
            required
            placeholder="~/.codex-work"
            value={path}
            onChange={({ target }) => setPath(target.value)}
            after={
              <>
                <IconButton icon={FolderOpen} label="Choose a folder" onClick={browse} />
                <Button type="submit">Add</Button>
              </>
            }
          />
        </form>
        <form onSubmit={submitting(() => call('home.create', { name }), setName)}>
          <Field
            label="Create a home for another account"
            required
            placeholder="Work"
            value={name}
            onChange={({ target }) => setName(target.value)}
            after={<Button type="submit">Create</Button>}
          />
        </form>
      </div>
      {problem}
    </Dialog>
  )
}
