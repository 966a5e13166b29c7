import { Check, MessageSquare } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useEffect, useId } from 'react'
import type { ChangedFile } from '../../shared/changes.ts'
import type { Review } from '../../shared/review.ts'
import { counted } from '../../shared/words/figures.ts'
import { LineCounts } from './ChangesRow.tsx'

/** A file that has comments stays listed, though it may no longer be among the changed ones. */
export type ListedFile = Omit<ChangedFile, 'status'> & { status: ChangedFile['status'] | 'commented' }

const LETTERS: Record<ListedFile['status'], string> = {
  added: 'A',
  modified: 'M',
  deleted: 'D',
  renamed: 'R',
  untracked: 'U',
  commented: '·',
}

interface Props {
  files: ListedFile[]
  review: Review
  selected: string
  onSelect(path: string): void
}

export function FileList({ files, review, selected, onSelect }: Props): ReactNode {
  const id = useId()
  const position = files.findIndex(({ path }) => path === selected)
  const viewed = new Set(review.viewed)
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
      {files.map((file, at) => {
        const { path, status, lines } = file
        const comments = review.comments.filter((comment) => comment.path === path).length
        return (
          <li
            key={path}
            id={`${id}-${at}`}
            role="option"
            className={viewed.has(path) ? 'row muted' : 'row'}
            aria-selected={at === position}
            data-viewed={viewed.has(path)}
            title={`${fileName(file)} (${status})`}
            onClick={() => onSelect(path)}
          >
            <span className="file-status muted">{LETTERS[status]}</span>
            <FilePath file={file} />
            {comments > 0 && (
              <span className="comment-count" role="img" aria-label={counted(comments, 'comment')}>
                <MessageSquare size={12} />
                {comments}
              </span>
            )}
            {viewed.has(path) && <Check size={13} role="img" aria-label="Viewed" />}
            {lines && <LineCounts {...lines} />}
          </li>
        )
      })}
    </ul>
  )
}

/** A path that loses its start where there is no room, since its end tells files apart. */
export function FilePath({ file }: { file: ListedFile }): ReactNode {
  return (
    <span className="file-path grow truncate">
      <bdi dir="ltr">{fileName(file)}</bdi>
    </span>
  )
}

function fileName({ path, from }: ListedFile): string {
  return from === null ? path : `${from} → ${path}`
}
