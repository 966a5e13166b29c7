import { type ReactNode, useEffect, useState } from 'react'
import type { QuitState } from '../../shared/app-state.ts'
import { QUIT_WORDS } from '../../shared/words/quit.ts'
import { act } from '../bridge.ts'
import { IndexNotice } from '../codex/IndexNotice.tsx'
import { WorkAtStakeList } from '../panes/EndPanesDialog.tsx'
import { useApp } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Check } from '../ui/Fields.tsx'
import { LeftoverList } from './Leftovers.tsx'

export function QuitDialog({ kind: quit, questionId, atStake }: Extract<QuitState, { questionId: string }>): ReactNode {
  const { indexing, homes, leftovers } = useApp()
  const [stopDetached, setStopDetached] = useState(false)
  useEffect(() => act('quit.shown', { questionId }), [questionId])

  const answer = (choice: 'now' | 'after-index' | 'cancel') => () =>
    act('quit.answer', { questionId, choice, stopDetached })
  const detached = leftovers.filter(({ kind }) => kind === 'detached')
  const offersFinish = quit === 'asking' && indexing.length > 0
  const isInterrupted = quit === 'finishing-index' && indexing.length === 0
  const unfinished = homes.flatMap(({ id, index }) =>
    isInterrupted && index && index.phase !== 'idle' ? [{ id, index }] : [],
  )
  return (
    <Dialog
      title={quit === 'asking' ? 'Quit Tender?' : 'Tender quits when indexing is done'}
      onClose={answer('cancel')}
    >
      {indexing.map((index) => (
        <IndexNotice key={index.key} form="plain" index={index} remark={() => QUIT_WORDS.indexing} />
      ))}
      {isInterrupted && <p role="alert">{QUIT_WORDS.interrupted}</p>}
      {unfinished.map(({ id, index }) => (
        <IndexNotice key={id} form="plain" index={index} />
      ))}
      {atStake.length > 0 && (
        <>
          <p>{QUIT_WORDS.atStake}</p>
          <WorkAtStakeList atStake={atStake} />
        </>
      )}
      {detached.length > 0 && (
        <>
          <LeftoverList leftovers={detached} />
          <Check
            label={QUIT_WORDS.stopDetached}
            checked={stopDetached}
            disabled={quit !== 'asking'}
            onChange={({ target }) => setStopDetached(target.checked)}
          />
        </>
      )}
      <div className="dialog-actions row">
        <Button data-autofocus onClick={answer('cancel')}>
          Cancel
        </Button>
        <Button data-once variant={offersFinish ? undefined : 'primary'} onClick={answer('now')}>
          Quit now
        </Button>
        {offersFinish && (
          <Button variant="primary" onClick={answer('after-index')}>
            Finish indexing, then quit
          </Button>
        )}
      </div>
    </Dialog>
  )
}
