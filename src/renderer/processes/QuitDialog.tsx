import { type ReactNode, useEffect, useRef, useState } from 'react'
import type { Input } from '../../shared/calls/contract.ts'
import { awaitedByDefault, type QuitQuestion, type QuitWait } from '../../shared/quit.ts'
import { QUIT_WORDS } from '../../shared/words/quit.ts'
import { act } from '../bridge.ts'
import { IndexNotice } from '../codex/IndexNotice.tsx'
import { WorkAtStakeList } from '../panes/EndPanesDialog.tsx'
import { useApp } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Check } from '../ui/Fields.tsx'
import { LeftoverList } from './Leftovers.tsx'
import './processes.css'

export function QuitDialog(quit: QuitQuestion | QuitWait): ReactNode {
  return quit.kind !== 'finishing-work' && <Question {...quit} />
}

function Question({ kind: quit, questionId, atStake }: QuitQuestion): ReactNode {
  const { indexing, homes, leftovers, platform } = useApp()
  const [stopDetached, setStopDetached] = useState(false)
  const [ticks, setTicks] = useState<Record<string, boolean>>({})
  useEffect(() => act('quit.shown', { questionId }), [questionId])
  // The dialog would give it to the first box. Keys that were meant for a terminal must change nothing.
  const cancel = useRef<HTMLButtonElement>(null)
  useEffect(() => cancel.current?.focus(), [])

  const byDefault = awaitedByDefault(atStake)
  const awaited = atStake.map(({ id }) => id).filter((id) => ticks[id] ?? byDefault.includes(id))
  // A long list must not hide what would be ended without a wait.
  const untickedFirst = atStake.toSorted((a, b) => Number(byDefault.includes(a.id)) - Number(byDefault.includes(b.id)))
  const answer = (choice: Input<'quit.answer'>['choice']) => () =>
    act('quit.answer', { questionId, choice, stopDetached, awaited })
  const detached = leftovers.filter(({ kind }) => kind === 'detached')
  const isAsking = quit === 'asking'
  const offersFinish = isAsking && indexing.length > 0
  const offersLeaving = isAsking && (atStake.length > 0 || indexing.length > 0)
  const isInterrupted = quit === 'finishing-index' && indexing.length === 0
  const unfinished = homes.flatMap(({ id, index }) =>
    isInterrupted && index && index.phase !== 'idle' ? [{ id, index }] : [],
  )
  return (
    <Dialog
      title={isAsking ? 'Quit Tender?' : 'Tender quits when indexing is done'}
      wide={offersLeaving}
      onClose={answer('cancel')}
    >
      {indexing.map((index) => (
        <IndexNotice key={index.key} form="plain" index={index} remark={() => QUIT_WORDS.indexing} />
      ))}
      {isInterrupted && <p role="alert">{QUIT_WORDS.interrupted}</p>}
      {unfinished.map(({ id, index }) => (
        <IndexNotice key={id} form="plain" index={index} />
      ))}
      {atStake.length > 0 && <p>{QUIT_WORDS.atStake(atStake.length)}</p>}
      {atStake.length > 0 && !isAsking && <WorkAtStakeList atStake={atStake} />}
      {atStake.length > 0 && isAsking && (
        <div className="quit-work">
          <WorkAtStakeList
            atStake={untickedFirst}
            beside={({ id, name }) => (
              <Check
                label="Wait for it"
                aria-label={`Wait for it: ${name}`}
                checked={awaited.includes(id)}
                onChange={({ target }) => setTicks({ ...ticks, [id]: target.checked })}
              />
            )}
          />
        </div>
      )}
      {detached.length > 0 && (
        <>
          <LeftoverList leftovers={detached} />
          <Check
            label={QUIT_WORDS.stopDetached}
            checked={stopDetached}
            disabled={!isAsking}
            onChange={({ target }) => setStopDetached(target.checked)}
          />
        </>
      )}
      {offersLeaving && (
        <p className="muted">
          <strong>Keep running</strong> {QUIT_WORDS.keepRunning}{' '}
          {atStake.length > 0 && (
            <>
              <strong>Quit when done</strong> {QUIT_WORDS.whenDone(awaited.length, atStake.length)}{' '}
            </>
          )}
          {QUIT_WORDS.wayBack(platform)}
        </p>
      )}
      <div className="dialog-actions row">
        <Button ref={cancel} onClick={answer('cancel')}>
          Cancel
        </Button>
        <Button data-once variant={offersLeaving ? undefined : 'primary'} onClick={answer('now')}>
          Quit now
        </Button>
        {offersFinish && (
          <Button variant={atStake.length > 0 ? undefined : 'primary'} onClick={answer('after-index')}>
            Finish indexing, then quit
          </Button>
        )}
        {isAsking && atStake.length > 0 && (
          <Button data-once data-testid="quit-when-done" onClick={answer('when-done')}>
            Quit when done
          </Button>
        )}
        {offersLeaving && (
          <Button
            data-once
            data-testid="keep-running"
            variant={atStake.length > 0 ? 'primary' : undefined}
            onClick={answer('keep-running')}
          >
            Keep running
          </Button>
        )}
      </div>
    </Dialog>
  )
}
