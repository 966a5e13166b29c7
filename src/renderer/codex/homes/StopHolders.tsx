import { type ReactNode, useState } from 'react'
import { type Finding, panesInTheWay } from '../../../shared/codex/findings.ts'
import type { FindingName } from '../../../shared/codex/homes.ts'
import { runsCodex } from '../../../shared/codex/panes.ts'
import { CHECK_WORDS } from '../../../shared/codex/words/checks.ts'
import type { PaneView, WorkAtStake } from '../../../shared/panes.ts'
import { ENDING_COSTS } from '../../../shared/words/ending.ts'
import { fullName } from '../../../shared/words/panes.ts'
import { call, showError } from '../../bridge.ts'
import { WorkAtStakeList } from '../../panes/EndPanesDialog.tsx'
import { useApp } from '../../store.ts'
import { Button } from '../../ui/Button.tsx'
import { mayHoldDraft } from '../codex-draft.ts'

/** The running Codex panes that have a finding's file open. */
export function useStoppablePanes(finding: Finding): PaneView[] {
  const ids = panesInTheWay(finding)
  const panes = useApp((state) => state.panes)
  return panes.filter(({ id, spec, phase }) => ids.includes(id) && runsCodex(spec) && phase.kind === 'running')
}

/** Offers to stop panes until a finding has been mended. It asks first if that would end a turn or drop a draft. */
export function StopHolders({ name, panes }: { name: FindingName; panes: PaneView[] }): ReactNode {
  const [asked, setAsked] = useState<{ paneIds: string[]; atStake: WorkAtStake[] } | null>(null)
  const drafts = (): WorkAtStake[] =>
    panes
      .filter(({ id }) => mayHoldDraft(id))
      .map((pane) => ({
        id: `${pane.id} draft`,
        name: fullName(pane),
        workspaceName: useApp.getState().workspaces.find(({ id }) => id === pane.workspaceId)?.name ?? '',
        cost: ENDING_COSTS.draft,
      }))
  const stop = async (paneIds: string[], shown: WorkAtStake[]): Promise<void> => {
    const agreed = shown.map(({ id }) => id)
    // Only the page knows of drafts, so with one to show it asks what else is at stake, and stops nothing.
    const hasNewDraft = drafts().some(({ id }) => !agreed.includes(id))
    const atStake = hasNewDraft
      ? (await Promise.all(paneIds.map((paneId) => call('pane.ask-to-restart', { paneId })))).flat()
      : await call('finding.stop-panes', { ...name, paneIds, agreed })
    setAsked(hasNewDraft || atStake.length > 0 ? { paneIds, atStake: [...atStake, ...drafts()] } : null)
  }
  if (!asked) {
    const paneIds = panes.map(({ id }) => id)
    const stopAll = (): void => void stop(paneIds, []).catch(showError)
    return (
      <Button variant="primary" title={CHECK_WORDS.stopPanesHint} onClick={stopAll}>
        {CHECK_WORDS.stopPanes(panes.length)}
      </Button>
    )
  }
  return (
    <>
      <div role="alert" className="notice-question">
        <WorkAtStakeList atStake={asked.atStake} />
      </div>
      <Button variant="danger" onClick={() => void stop(asked.paneIds, asked.atStake).catch(showError)}>
        Stop anyway
      </Button>
      <Button autoFocus onClick={() => setAsked(null)}>
        Cancel
      </Button>
    </>
  )
}
