import { type ReactNode, useEffect } from 'react'
import { act } from '../../bridge.ts'
import { useApp } from '../../store.ts'
import { Button } from '../../ui/Button.tsx'
import { Dialog } from '../../ui/Dialog.tsx'
import { HomeForms } from './HomeForms.tsx'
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
