import { type KeyboardEvent, type ReactNode, useEffect, useId, useState } from 'react'
import type { ChangedFile, FileDiff } from '../../shared/changes.ts'
import { messageOf } from '../../shared/errors.ts'
import { changesText } from '../../shared/words/changes.ts'
import { act, call, showError } from '../bridge.ts'
import { useChanges } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { LineCounts } from './ChangesRow.tsx'

/** The editor is large, so it is loaded when it is first needed. React's `lazy` would hold it back for 300 ms more. */
const loadEditor = () => import('./DiffView.tsx')

const FILES_A_PAGE = 500

/** By workspace. A split or a closed pane mounts the view again. */
const lastChosen = new Map<string, string | undefined>()

const LETTERS: Record<ChangedFile['status'], string> = {
  added: 'A',
  modified: 'M',
  deleted: 'D',
  renamed: 'R',
  untracked: 'U',
}

/** A workspace's changed files, and the diff of one. Both are fetched again whenever a file changes. */
export function ChangesView({ workspaceId, visible }: { workspaceId: string; visible: boolean }): ReactNode {
  const summary = useChanges(workspaceId)
  const revision = visible && summary?.problem === null ? summary.revision : undefined
  const [limit, setLimit] = useState(FILES_A_PAGE)
  const [files, setFiles] = useState<ChangedFile[]>([])
  const [chosen, setChosen] = useState(lastChosen.get(workspaceId))
  const [shown, setShown] = useState<{ file: string; diff: FileDiff } | null>(null)
  const [editor, setEditor] = useState<Awaited<ReturnType<typeof loadEditor>>>()
  const file = (files.find(({ path }) => path === chosen) ?? files[0])?.path
  const isFilled = shown !== null || !summary?.files || summary.problem !== null

  useEffect(() => void lastChosen.set(workspaceId, chosen), [workspaceId, chosen])
  useEffect(() => {
    if (visible) loadEditor().then(setEditor, showError)
  }, [visible])
  // What is known is shown first, since a fresh look at a large repository would hold it up.
  useEffect(() => {
    if (visible && isFilled) act('changes.look', { workspaceId })
  }, [workspaceId, visible, isFilled])
  useEffect(() => {
    if (revision !== undefined) call('changes.files', { workspaceId, limit }).then(setFiles, showError)
  }, [workspaceId, revision, limit])
  useEffect(() => {
    if (revision === undefined || file === undefined) return undefined
    let isWanted = true
    void call('changes.diff', { workspaceId, file })
      .catch((error: unknown): FileDiff => ({ kind: 'remark', remark: messageOf(error) }))
      .then((diff) => {
        if (!isWanted) return
        // A file that is being read stays, though another comes to be listed before it.
        setChosen(file)
        setShown({ file, diff })
      })
    return () => void (isWanted = false)
  }, [workspaceId, revision, file])

  if (!summary) return <p className="view-remark">Tender has found no git repository here.</p>
  return (
    <>
      <div className="view-bar row">
        <span className="truncate" role="status" title={summary.problem ?? undefined}>
          {summary.problem ?? changesText(summary)}
        </span>
        {summary.files > 0 && <LineCounts {...summary} />}
        <span className="grow" />
        <Button onClick={() => act('workspace.open-in-editor', { workspaceId, file })}>Open in Editor</Button>
      </div>
      {file !== undefined && (
        <div className="changes">
          <div className="changed-files">
            <FileList files={files} selected={file} onSelect={setChosen} />
            {summary.files > limit && (
              <Button variant="quiet" onClick={() => setLimit(limit + FILES_A_PAGE)}>
                Show more files
              </Button>
            )}
          </div>
          <div className="diff" data-testid="diff">
            {shown?.diff.kind === 'remark' && <p className="view-remark selectable">{shown.diff.remark}</p>}
            {editor && shown?.diff.kind === 'text' && (
              <editor.DiffView key={shown.file} file={shown.file} {...shown.diff} />
            )}
          </div>
        </div>
      )}
    </>
  )
}

function FileList({
  files,
  selected,
  onSelect,
}: {
  files: ChangedFile[]
  selected: string
  onSelect(path: string): void
}): ReactNode {
  const id = useId()
  const position = files.findIndex(({ path }) => path === selected)
  useEffect(
    () => void document.getElementById(`${id}-${position}`)?.scrollIntoView({ block: 'nearest' }),
    [id, position],
  )
  const step = (event: KeyboardEvent): void => {
    const next = files[position + ({ ArrowDown: 1, ArrowUp: -1 }[event.key] ?? Number.NaN)]
    if (!next) return
    event.preventDefault()
    onSelect(next.path)
  }
  return (
    <ul
      role="listbox"
      aria-label="Changed files"
      aria-activedescendant={`${id}-${position}`}
      tabIndex={0}
      onKeyDown={step}
    >
      {files.map(({ path, from, status, lines }, at) => {
        const name = from === null ? path : `${from} → ${path}`
        return (
          <li
            key={path}
            id={`${id}-${at}`}
            role="option"
            className="row"
            aria-selected={at === position}
            title={`${name} (${status})`}
            onClick={() => onSelect(path)}
          >
            <span className="file-status muted">{LETTERS[status]}</span>
            <span className="grow truncate">{name}</span>
            {lines && <LineCounts {...lines} />}
          </li>
        )
      })}
    </ul>
  )
}
