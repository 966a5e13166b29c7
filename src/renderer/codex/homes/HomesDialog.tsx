import { FolderOpen } from 'lucide-react'
import { type FormEvent, type ReactNode, useEffect, useState } from 'react'
import { copiedConfigText, unusedFolderText } from '../../../shared/codex/words/homes.ts'
import { act, call } from '../../bridge.ts'
import { useApp } from '../../store.ts'
import { Button, IconButton } from '../../ui/Button.tsx'
import { Dialog, scrollIntoView, useAttempt } from '../../ui/Dialog.tsx'
import { Check, Field } from '../../ui/Fields.tsx'
import { HomeSection } from './HomeSection.tsx'

export function HomesDialog(): ReactNode {
  const { homes, removedHomes } = useApp()
  useEffect(() => act('home.refresh-all', undefined), [])
  return (
    <Dialog title="Codex homes" wide>
      <p className="muted" tabIndex={-1} data-autofocus>
        A home holds one account with its settings and history. Tender looks after each by itself.
      </p>
      {homes.map((home) => (
        <HomeSection key={home.id} home={home} />
      ))}
      {removedHomes.length > 0 && (
        <details>
          <summary className="muted">Removed from the list ({removedHomes.length})</summary>
          <ul className="removed-homes" aria-label="Removed homes">
            {removedHomes.map(({ id, name, path }) => (
              <li key={id} className="row">
                <span className="truncate">{name}</span>
                <span className="muted grow truncate selectable" title={path}>
                  {path}
                </span>
                <Button aria-label={`Add back ${name}`} onClick={() => act('home.add-back', { homeId: id })}>
                  Add back
                </Button>
              </li>
            ))}
          </ul>
        </details>
      )}
      <HomeForms />
    </Dialog>
  )
}

/** Adds an existing home, or creates one. Both report below the fields. */
function HomeForms(): ReactNode {
  const { attempt, problem } = useAttempt()
  const [path, setPath] = useState('')
  const [name, setName] = useState('')
  const [withConfig, setWithConfig] = useState(false)
  const [copied, setCopied] = useState<string | null>(null)
  const [unused, setUnused] = useState<string | null>(null)

  const add = (folder: string, evenIfUnused: boolean): void =>
    attempt(async () => {
      setUnused(null)
      const outcome = await call('home.add', { path: folder, evenIfUnused })
      if (outcome.kind === 'unused') return setUnused(outcome.path)
      setPath('')
      act('home.refresh-all', undefined)
    })
  const create = (): void =>
    attempt(async () => {
      setUnused(null)
      setCopied(null)
      const leftOut = await call('home.create', { name, withConfig })
      if (withConfig) setCopied(copiedConfigText(name.trim(), leftOut))
      setName('')
      act('home.refresh-all', undefined)
    })
  const submitting = (submit: () => void) => (event: FormEvent) => {
    event.preventDefault()
    submit()
  }
  const browse = (): void =>
    attempt(async () => {
      const startAt = useApp.getState().homes[0]?.index?.home
      setPath((await call('app.choose', { what: 'folder', startAt })) ?? path)
    })
  return (
    <>
      <div className="home-forms">
        <form onSubmit={submitting(() => add(path, false))}>
          <Field
            label="Add an existing home"
            required
            maxLength={4096}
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
        <form onSubmit={submitting(create)}>
          <Field
            label="Create a home for another account"
            required
            maxLength={4096}
            placeholder="Work"
            value={name}
            onChange={({ target }) => setName(target.value)}
            after={<Button type="submit">Create</Button>}
          />
          <Check
            label="Copy my config.toml, without credentials."
            checked={withConfig}
            onChange={({ target }) => setWithConfig(target.checked)}
          />
        </form>
      </div>
      {problem}
      {copied && (
        <p ref={scrollIntoView} role="status" className="selectable">
          {copied}
        </p>
      )}
      {unused !== null && (
        <div ref={scrollIntoView} className="row wrap">
          <p role="alert" className="notice-question toned" data-tone="warning">
            {unusedFolderText(unused)}
          </p>
          <Button onClick={() => add(unused, true)}>Make it a Codex home</Button>
          <Button onClick={() => setUnused(null)}>Cancel</Button>
        </div>
      )}
    </>
  )
}
