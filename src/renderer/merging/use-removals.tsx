import { type ReactNode, useEffect, useState } from 'react'
import { isClearable, type RemovalQuestion } from '../../shared/removal.ts'
import { mergeText, obstacleText, RESTORE_WORDS, workText } from '../../shared/words/removal.ts'
import { call, showError } from '../bridge.ts'
import { WorkAtStakeList } from '../panes/EndPanesDialog.tsx'
import { useApp } from '../store.ts'
import { Check } from '../ui/Fields.tsx'
import { PathList } from '../workspaces/PathList.tsx'

interface Row extends RemovalQuestion {
  workspaceId: string
  name: string
  goes: boolean
}

export interface Removals {
  /** What would go with each. */
  list: ReactNode
  /** How many can go. Undefined until the list is shown. */
  count: number | undefined
  /** Gives the ids of those that were refused. The list then shows them as they are now. */
  remove(signal?: AbortSignal): Promise<string[]>
}

/** Removes several worktrees in one step. Each goes as it would by itself: with what was shown, and nothing newer. */
export function useRemovals(workspaceIds: string[], onlyMerged: boolean): Removals {
  const [rows, setRows] = useState<Row[]>()
  const [deleteBranch, setDeleteBranch] = useState(true)
  useEffect(() => void ask(workspaceIds, onlyMerged).then(setRows, showError), [workspaceIds, onlyMerged])
  const going = rows?.filter(({ goes }) => goes)

  const remove = async (signal?: AbortSignal): Promise<string[]> => {
    const refused: string[] = []
    for (const { workspaceId, preview, atStake } of going ?? []) {
      if (signal?.aborted) break
      if (!useApp.getState().workspaces.some(({ id }) => id === workspaceId)) continue
      const shown = { consent: preview?.consent ?? null, agreed: atStake.map(({ id }) => id) }
      const outcome = await call('workspace.remove', { workspaceId, ...shown, deleteBranch, keepFolder: false })
      if (outcome.kind === 'refused') refused.push(workspaceId)
    }
    if (refused.length > 0) setRows(await ask(refused, onlyMerged))
    return refused
  }
  const list = (
    <>
      {!rows && <p className="muted">Looking at what is in them…</p>}
      <ul className="worktree-list">
        {rows?.map((row) => (
          <RemovalRow key={row.workspaceId} {...row} />
        ))}
      </ul>
      <Check
        label="Delete their branches too"
        checked={deleteBranch}
        onChange={({ target }) => setDeleteBranch(target.checked)}
      />
    </>
  )
  return { list, count: going?.length, remove }
}

async function ask(workspaceIds: string[], onlyMerged: boolean): Promise<Row[]> {
  const rows: Row[] = []
  for (const { id: workspaceId, name } of useApp.getState().workspaces.filter(({ id }) => workspaceIds.includes(id))) {
    const question = await call('workspace.ask-to-remove', { workspaceId, keepFolder: false })
    const { preview, obstacles } = question
    const goes = obstacles.length === 0 && (!onlyMerged || (preview !== null && isClearable(preview)))
    rows.push({ workspaceId, name, goes, ...question })
  }
  return rows
}

function RemovalRow({ name, goes, preview, obstacles, atStake }: Row): ReactNode {
  const branch = preview?.branch ?? name
  const stays = `It stays. ${obstacles.map(obstacleText).join(' ') || 'It has work that is not merged.'}`
  const { merge } = preview ?? {}
  const work = preview && workText(preview)
  const state = merge && (merge.isMerged ? !work && `${merge.base} has all of its work.` : mergeText(branch, merge))
  return (
    <li>
      <p className="selectable">
        <strong>{branch}</strong>
      </p>
      <p className="selectable muted">{goes ? state : stays}</p>
      {goes && work && <PathList title={`${branch} has ${work}.`} list={preview.work} />}
      {goes && atStake.length > 0 && <WorkAtStakeList atStake={atStake} />}
      {goes && preview && preview.notKept.count > 0 && (
        <PathList title={RESTORE_WORDS.notKept} list={preview.notKept} />
      )}
    </li>
  )
}
