import { type ReactNode, useState } from 'react'
import { activeWorkspace } from '../../../shared/arrangement.ts'
import { defaultHomeAmong, type HomeView } from '../../../shared/codex/homes.ts'
import { CHECK_WORDS, checkedText } from '../../../shared/codex/words/checks.ts'
import { accountText, limitsText, LOCATE_WORDS, supervisorText, trustText } from '../../../shared/codex/words/homes.ts'
import { conversations, size } from '../../../shared/words/figures.ts'
import { act } from '../../bridge.ts'
import { closeDialog, useApp, useCheck } from '../../store.ts'
import { Button } from '../../ui/Button.tsx'
import { Facts } from '../../ui/Facts.tsx'
import { useNow } from '../../ui/use-now.ts'
import { IndexNotice } from '../IndexNotice.tsx'
import { openCodex } from '../open-codex.ts'
import { Activity, FindingNotice } from './FindingNotice.tsx'
import { HomeFailureNotice, LocateHome, RenameHome } from './HomeEdits.tsx'
import { HomeState } from './StatusBar.tsx'

/** What is happening to a home's index. Nothing for a home that is at rest. */
export function HomeNotice({ home }: { home: HomeView }): ReactNode {
  const { index, failure } = home
  if (failure) return <HomeFailureNotice form="plain" home={home} failure={failure} />
  if (!index) return null
  const isAtRest = ['idle', 'locking'].includes(index.phase)
  if (isAtRest && !index.configProblem && index.verdict.state !== 'unsupported') return null
  return <IndexNotice form="plain" index={index} />
}

export function HomeSection({ home }: { home: HomeView }): ReactNode {
  const workspace = useApp(activeWorkspace)
  const settings = useApp((state) => state.settings)
  const isDefault = useApp(({ homes }) => defaultHomeAmong(homes, settings) === home.id)
  const isOnly = useApp(({ homes }) => homes.length === 1)
  const now = useNow(false)
  const { id: homeId, name, kind, index, history, account, limits, trust } = home
  const [Edit, setEdit] = useState<typeof RenameHome | null>(null)
  const isSignedOut = limits?.kind === 'done' && limits.value.kind === 'signed-out'
  const check = useCheck(index?.key)
  const open = (start: 'new' | 'login'): void => {
    closeDialog()
    openCodex(homeId, start)
  }
  const facts = {
    Folder: index?.home,
    Index: index?.sqliteHome !== index?.home && index?.sqliteHome,
    Account: account && accountText(account),
    History: history && `${conversations(history.files)} · ${size(history.bytes)}`,
    Health: check && checkedText(check, now),
    Supervisor: index?.supervisor && supervisorText(index),
    'Rate limits': limits && !isSignedOut && limitsText(limits, now),
    Trust: trust && trustText(trust),
  }
  return (
    <section className="home stack" aria-label={name}>
      <div className="row">
        <h3 className="truncate">{name}</h3>
        {kind !== 'system' && <span className="tag">{kind}</span>}
        {isDefault && !isOnly && <span className="tag">default</span>}
        <span className="grow" />
        <HomeState home={home} />
      </div>
      <HomeNotice home={home} />
      {check?.findings?.map((finding) => (
        <FindingNotice key={finding.id} form="plain" check={check} finding={finding} />
      ))}
      {check && <Activity check={check} />}
      <Facts facts={facts} />
      {index && index.timeline.length > 0 && (
        <details>
          <summary className="muted">Timeline</summary>
          <ol>
            {index.timeline.map(({ at, text }, position) => (
              <li key={position}>
                <time className="muted">{new Date(at).toLocaleTimeString()}</time>
                {text}
              </li>
            ))}
          </ol>
        </details>
      )}
      {Edit && <Edit home={home} onDone={() => setEdit(null)} />}
      <div className="row wrap">
        <Button onClick={() => open('new')}>New Codex</Button>
        <Button onClick={() => open('login')}>Sign in</Button>
        <Button onClick={() => act('home.check', { homeId })}>{CHECK_WORDS.checkNow}</Button>
        {workspace && (
          <Button title={workspace.path} onClick={() => act('home.trust', { homeId, workspaceId: workspace.id })}>
            Trust this folder
          </Button>
        )}
        {!isDefault && (
          <Button onClick={() => act('app.save-settings', { ...settings, defaultHome: homeId })}>
            Use for new panes
          </Button>
        )}
        <span className="grow" />
        {kind !== 'system' && (
          <div className="row wrap">
            <Button variant="quiet" onClick={() => setEdit(() => RenameHome)}>
              Rename…
            </Button>
            {home.failure?.kind !== 'home-missing' && (
              <Button variant="quiet" title={LOCATE_WORDS.remark} onClick={() => setEdit(() => LocateHome)}>
                {LOCATE_WORDS.button}
              </Button>
            )}
            <Button variant="quiet" title="Deletes nothing." onClick={() => act('home.remove', { homeId })}>
              Remove from list
            </Button>
          </div>
        )}
      </div>
    </section>
  )
}
