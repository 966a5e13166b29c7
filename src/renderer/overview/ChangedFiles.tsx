import { type ReactNode, useEffect, useState } from 'react'
import type { ChangedFile, ChangeSummary } from '../../shared/changes.ts'
import { changesText } from '../../shared/words/changes.ts'
import { count } from '../../shared/words/figures.ts'
import { stateText } from '../../shared/words/merging.ts'
import { call } from '../bridge.ts'
import { LineCounts } from '../changes/ChangesRow.tsx'
import { FilePath } from '../changes/FileList.tsx'

const MOST_FILES = 8

/** A workspace's changes, with the first of its files. */
export function ChangedFiles({ summary }: { summary: ChangeSummary }): ReactNode {
  const { id: workspaceId, revision, problem, merge, base } = summary
  const [files, setFiles] = useState<ChangedFile[]>([])
  useEffect(() => {
    // The summary says why git cannot be asked.
    call('changes.files', { workspaceId, limit: MOST_FILES }).then(setFiles, () => setFiles([]))
  }, [workspaceId, revision])
  if (problem) return <p className="overview-changes muted selectable">{problem}</p>
  return (
    <div className="overview-changes" data-testid="overview-changes">
      <p className="row">
        <strong className="grow">{changesText(summary)}</strong>
        {summary.files > 0 && <LineCounts {...summary} />}
      </p>
      {merge && <p className="muted">{stateText(merge, base)}</p>}
      <ul>
        {files.map((file) => (
          <li key={file.path} className="row">
            <FilePath file={file} />
            {file.lines && <LineCounts {...file.lines} />}
          </li>
        ))}
      </ul>
      {files.length > 0 && summary.files > files.length && (
        <p className="muted">and {count(summary.files - files.length)} more</p>
      )}
    </div>
  )
}
