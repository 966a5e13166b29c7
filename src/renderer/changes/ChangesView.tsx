import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react'
import type { ChangedFile, FileDiff } from '../../shared/changes.ts'
import { messageOf } from '../../shared/errors.ts'
import type { Review } from '../../shared/review.ts'
import { changesText } from '../../shared/words/changes.ts'
import { act, call, showError } from '../bridge.ts'
import { MergeActions } from '../merging/MergeActions.tsx'
import { useApp, useChanges } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { LineCounts } from './ChangesRow.tsx'
import { CommentCard } from './CommentCard.tsx'
import { FileList, type ListedFile } from './FileList.tsx'
import { loadDiffStyle, runReviewKey, useReviewActions } from './review-commands.ts'
import { FileBar, SendBar } from './ReviewBars.tsx'

/** The languages are large, so they are loaded when first needed. React's `lazy` would hold them back for 300 ms more. */
const loadDiffView = () => import('./DiffView.tsx')

const FILES_A_PAGE = 500

const NO_REVIEW: Review = { id: '', comments: [], viewed: [] }

/** By workspace. A split or a closed pane mounts the view again. */
const lastChosen = new Map<string, string | undefined>()

/** A workspace's changed files, and the diff of one. Both are fetched again whenever a file changes. */
export function ChangesView({ workspaceId, visible }: { workspaceId: string; visible: boolean }): ReactNode {
  const summary = useChanges(workspaceId)
  const review = useApp(({ reviews }) => reviews.find(({ id }) => id === workspaceId)) ?? NO_REVIEW
  const revision = visible && summary?.problem === null ? summary.revision : undefined
  const bar = useRef<HTMLDivElement>(null)
  const [limit, setLimit] = useState(FILES_A_PAGE)
  const [changed, setChanged] = useState<ChangedFile[] | null>(null)
  const [chosen, setChosen] = useState(lastChosen.get(workspaceId))
  const [shown, setShown] = useState<{ path: string; origin: string; diff: FileDiff } | null>(null)
  const [wanted, setWanted] = useState<{ commentId: string } | null>(null)
  const [loaded, setLoaded] = useState<Awaited<ReturnType<typeof loadDiffView>>>()
  const files = useMemo(() => (changed ? withCommented(changed, review) : []), [changed, review])
  const current = files.find(({ path }) => path === chosen) ?? files.find(({ from }) => from === chosen) ?? files[0]
  const [file, origin] = [current?.path, current?.from ?? current?.path]
  const comments = useMemo(() => review.comments.filter(({ path }) => path === shown?.path), [review, shown?.path])
  const isFilled = shown !== null || !summary?.files || summary.problem !== null
  const hasSummary = summary !== undefined

  useEffect(loadDiffStyle, [])
  useEffect(() => void lastChosen.set(workspaceId, chosen), [workspaceId, chosen])
  useEffect(() => {
    if (visible) loadDiffView().then(setLoaded, showError)
  }, [visible])
  // What is known is shown first, since a fresh look at a large repository would hold it up.
  useEffect(() => {
    if (visible && isFilled) act('changes.look', { workspaceId })
  }, [workspaceId, visible, isFilled])
  useEffect(() => {
    if (revision !== undefined) call('changes.files', { workspaceId, limit }).then(setChanged, showError)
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
        setShown({ path: file, origin: origin ?? file, diff })
      })
    return () => void (isWanted = false)
  }, [workspaceId, revision, file, origin])
  // On the pane, which has the focus itself while there is no diff.
  useEffect(() => {
    const listening = new AbortController()
    bar.current?.parentElement?.addEventListener('keydown', (event) => runReviewKey(workspaceId, event), listening)
    return () => listening.abort()
  }, [workspaceId, hasSummary])

  const position = files.findIndex(({ path }) => path === file)
  const choose = (path: string | undefined): void => (setChosen(path ?? file), setWanted(null))
  const step = (by: number): void => {
    if (position + by >= limit - 1) setLimit(limit + FILES_A_PAGE)
    choose(files[position + by]?.path)
  }
  const isViewed = review.viewed.includes(file ?? '')
  const markViewed = (): void => {
    // A file that is not on the screen yet has not been seen.
    if (file === undefined || file !== shown?.path) return
    act('review.mark', { workspaceId, file, isViewed: !isViewed })
    const others = [...files.slice(position + 1), ...files.slice(0, position)]
    if (!isViewed) choose(others.find(({ path }) => !review.viewed.includes(path))?.path)
  }
  const fileActions = { 'next-file': () => step(1), 'previous-file': () => step(-1), 'mark-viewed': markViewed }
  const noHunks = shown?.diff.kind === 'remark' && { 'next-hunk': () => step(1), 'previous-hunk': () => step(-1) }
  useReviewActions(workspaceId, current ? { ...fileActions, ...noHunks } : {})

  if (!summary) return <p className="view-remark">Tender has found no git repository here.</p>
  return (
    <>
      <div ref={bar} className="view-bar row wrap">
        <span className="changes-summary row">
          <span className="truncate" role="status" title={summary.problem ?? changesText(summary)}>
            {summary.problem ?? changesText(summary)}
          </span>
          {summary.files > 0 && <LineCounts {...summary} />}
          {review.viewed.length > 0 && <span className="viewed-count muted">{review.viewed.length} viewed</span>}
        </span>
        <MergeActions workspaceId={workspaceId} />
        <Button onClick={() => act('workspace.open-in-editor', { workspaceId, file })}>Open in Editor</Button>
      </div>
      {current && (
        <div className="changes">
          <div className="changed-files">
            <FileList files={files} review={review} selected={current.path} onSelect={choose} />
            {summary.files > limit && (
              <Button variant="quiet" onClick={() => setLimit(limit + FILES_A_PAGE)}>
                Show more files
              </Button>
            )}
          </div>
          <div className="diff">
            <FileBar workspaceId={workspaceId} file={current} isViewed={isViewed} />
            <div className="diff" data-testid="diff" data-path={shown?.path}>
              {shown?.diff.kind === 'remark' && (
                <div className="diff-remark">
                  <p className="view-remark selectable">{shown.diff.remark}</p>
                  {comments.map((comment) => (
                    <CommentCard
                      key={comment.id}
                      workspaceId={workspaceId}
                      comment={comment}
                      isApart
                      onLeave={() => bar.current?.parentElement?.focus()}
                    />
                  ))}
                </div>
              )}
              {shown?.diff.kind === 'text' && shown.diff.note && <p className="diff-note muted">{shown.diff.note}</p>}
              {loaded && shown?.diff.kind === 'text' && (
                <loaded.DiffView key={shown.path} {...{ workspaceId, comments, wanted }} {...shown} {...shown.diff} />
              )}
            </div>
          </div>
        </div>
      )}
      <SendBar
        workspaceId={workspaceId}
        comments={review.comments}
        hasFiles={current !== undefined}
        onShow={({ id, path }) => (setChosen(path), setWanted({ commentId: id }))}
      />
    </>
  )
}

function withCommented(changed: ChangedFile[], { comments }: Review): ListedFile[] {
  const others = new Set(comments.map(({ path }) => path))
  for (const { path } of changed) others.delete(path)
  return [
    ...changed,
    ...[...others].map((path): ListedFile => ({ path, from: null, status: 'commented', lines: null })),
  ]
}
