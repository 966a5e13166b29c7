import { X } from 'lucide-react'
import { type KeyboardEvent, lazy, type ReactNode, Suspense, useEffect, useMemo, useRef, useState } from 'react'
import type { ConversationRef } from '../../shared/conversations.ts'
import { type HistoryHit, type HistoryProject, QUERY_CHARACTERS } from '../../shared/history/history.ts'
import { HISTORY_WORDS as WORDS } from '../../shared/words/history.ts'
import { act, call, showError } from '../bridge.ts'
import { ContinueDialog } from '../panes/ContinueDialog.tsx'
import { closeDialog, useApp } from '../store.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Dialog, Modal } from '../ui/Dialog.tsx'
import { Hit, keyOf } from './Hit.tsx'
import { IndexingStatus } from './IndexingStatus.tsx'
import { useResume } from './use-resume.tsx'
import { useSearch } from './use-search.ts'
import './history.css'

const Transcript = lazy(() => import('./Transcript.tsx'))

const HITS = { aPage: 50, most: 1000 }
const DAY_MS = 86_400_000
const TIMES = { '': 'Any time', 1: 'Last 24 hours', 7: 'Last 7 days', 30: 'Last 30 days', 365: 'Last year' }

/** Among the projects, stands for the folders that the view was opened with. */
const GIVEN = '*'

export interface HistoryStart {
  agent?: string
  folders?: string[]
}

export function HistoryDialog(start: HistoryStart): ReactNode {
  const settings = useApp((state) => state.settings)
  const [continued, setContinued] = useState<ConversationRef | null>(null)
  // The form opens over the view, so that cancelling it returns to the search. It comes first, to be closed first.
  if (settings.historyIndex)
    return (
      <>
        {continued && <ContinueDialog conversation={continued} onClose={() => setContinued(null)} />}
        <HistoryView {...start} onContinue={setContinued} />
      </>
    )
  return (
    <Dialog title="History">
      <p data-testid="history">{WORDS.offInView}</p>
      <div className="dialog-actions row">
        <Button
          variant="primary"
          data-autofocus
          onClick={() => act('app.save-settings', { ...settings, historyIndex: true })}
        >
          Turn on
        </Button>
      </div>
    </Dialog>
  )
}

type ViewProps = HistoryStart & { onContinue: (conversation: ConversationRef) => void }

function HistoryView({ agent: firstAgent = '', folders: given, onContinue }: ViewProps): ReactNode {
  const [form, setForm] = useState({ query: '', agent: firstAgent, project: given ? GIVEN : '', days: '' })
  const [openedAt] = useState(Date.now)
  const [limit, setLimit] = useState(HITS.aPage)
  const [chosen, choose] = useState<string | null>(null)
  const [labels, setLabels] = useState<Record<string, string>>({})
  const [projects, setProjects] = useState<HistoryProject[]>([])
  const revision = useApp(({ history }) => history.revision)
  const search = useMemo(() => {
    const { query, agent, project, days } = form
    const folders = project === GIVEN ? given : project ? [project] : undefined
    return { query, agent: agent || undefined, folders, since: days ? openedAt - +days * DAY_MS : undefined, limit }
  }, [form, given, limit, openedAt])
  const answer = useSearch(search)
  const hits = answer?.hits ?? []
  const hit = hits.find((one) => keyOf(one) === chosen) ?? hits[0]
  const { resume, busy, question } = useResume(hit)
  const labelOf = ({ conversation }: HistoryHit): string => labels[conversation.agent] ?? conversation.agent

  useEffect(() => {
    const refresh = (): void => act('history.refresh', undefined)
    refresh()
    call('history.agents', undefined).then(setLabels, showError)
    window.addEventListener('focus', refresh)
    return () => window.removeEventListener('focus', refresh)
  }, [])
  // The search says why the index cannot be asked.
  useEffect(() => void call('history.projects', undefined).then(setProjects, () => {}), [revision])
  // An Enter that comes straight after the last letter is for the hits that are still on their way.
  const isEntered = useRef(false)
  const enterIfAnswered = (): void => {
    if (!isEntered.current || answer?.query !== form.query) return
    isEntered.current = false
    resume()
  }
  useEffect(enterIfAnswered)

  const field = (name: keyof typeof form) => ({
    value: form[name],
    onChange({ target }: { target: { value: string } }): void {
      setForm({ ...form, [name]: target.value })
      setLimit(HITS.aPage)
      choose(null)
      isEntered.current = false
    },
  })
  const showMore = (): void => void (answer?.hasMore && setLimit(Math.min(HITS.most, hits.length + HITS.aPage)))
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing) return
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    const pages = { PageDown: 0.8, PageUp: -0.8 }[event.key]
    const [next, transcript] = [hit && step && hits[hits.indexOf(hit) + step], document.querySelector('.transcript')]
    if (next) choose(keyOf(next))
    else if (pages) transcript?.scrollBy(0, pages * transcript.clientHeight)
    else if (event.key === 'Enter') isEntered.current = true
    else if (!step) return
    event.preventDefault()
    enterIfAnswered()
  }
  const projectNames = {
    '': 'All projects',
    ...(given && { [GIVEN]: WORDS.givenFolders(given) }),
    ...Object.fromEntries(projects.map(({ folder }) => [folder, folder])),
  }
  return (
    <Modal label="History" className="fills-window">
      <div className="history" data-testid="history">
        <div className="history-bar row">
          <input
            role="combobox"
            data-testid="history-search"
            aria-label="Search all conversations"
            aria-expanded
            aria-controls="history-results"
            aria-activedescendant={hit && `hit-${hits.indexOf(hit)}`}
            placeholder="Search all conversations"
            maxLength={QUERY_CHARACTERS}
            onKeyDown={onKeyDown}
            {...field('query')}
          />
          <Filter label="Agent" options={{ '': 'All agents', ...labels }} {...field('agent')} />
          <Filter label="Project" options={projectNames} {...field('project')} />
          <Filter label="Time" options={TIMES} {...field('days')} />
          <IconButton icon={X} label="Close" onClick={closeDialog} />
        </div>
        <div
          className="history-hits"
          onScroll={({ currentTarget: list }) =>
            list.scrollTop + 2 * list.clientHeight > list.scrollHeight && showMore()
          }
        >
          <ul
            id="history-results"
            role="listbox"
            aria-label="Conversations"
            aria-activedescendant={hit && `hit-${hits.indexOf(hit)}`}
            data-testid="history-results"
            data-query={answer?.query}
            hidden={!hit}
            tabIndex={0}
            onKeyDown={onKeyDown}
          >
            {hits.map((one, at) => (
              <Hit
                key={keyOf(one)}
                id={`hit-${at}`}
                hit={one}
                label={labelOf(one)}
                isChosen={one === hit}
                onChoose={choose}
              />
            ))}
          </ul>
          <p role="status" className="muted selectable">
            {answer && !hit && (answer.problem ?? (answer.isComplete ? WORDS.none : WORDS.noneYet))}
            {answer?.hasMore && hits.length === HITS.most && WORDS.tooMany}
          </p>
        </div>
        {hit && answer && (
          <div className="history-detail">
            <div className="history-heading row wrap">
              <div className="grow">
                <h2 className="truncate selectable">{hit.title ?? WORDS.untitled}</h2>
                <p
                  className="truncate muted selectable"
                  title={`${hit.conversation.account.path}\n${hit.conversation.id}`}
                >
                  {[new Date(hit.updatedAt).toLocaleString(), hit.folder].filter(Boolean).join(' · ')}
                </p>
              </div>
              <Button variant="primary" title="Enter" aria-busy={busy} onClick={() => resume()}>
                Resume
              </Button>
              <Button onClick={() => onContinue(hit.conversation)}>Continue elsewhere…</Button>
            </div>
            {question}
            <Suspense>
              <Transcript
                key={JSON.stringify(hit.openAt)}
                openAt={hit.openAt}
                query={answer.query}
                label={labelOf(hit)}
              />
            </Suspense>
          </div>
        )}
        <IndexingStatus />
      </div>
    </Modal>
  )
}

interface FilterProps {
  label: string
  options: Record<string, string>
  value: string
  onChange(event: { target: { value: string } }): void
}

function Filter({ label, options: { '': all, ...options }, ...select }: FilterProps): ReactNode {
  return (
    <select aria-label={label} {...select}>
      <option value="">{all}</option>
      {Object.entries(options).map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  )
}
