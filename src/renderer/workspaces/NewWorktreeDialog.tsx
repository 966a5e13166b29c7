import { type ReactNode, useEffect, useState } from 'react'
import { joinCommandLine } from '../../shared/command-line.ts'
import { baseName } from '../../shared/words/changes.ts'
import { behindText } from '../../shared/words/making.ts'
import { MOST_ATTEMPTS, type StartingPoint, type WorktreeChoices } from '../../shared/workspace.ts'
import { act, call } from '../bridge.ts'
import { OptionsField, typedSpec } from '../panes/AgentOptions.tsx'
import { closeDialog, useApp } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { FormDialog } from '../ui/Dialog.tsx'
import { Check, Field, Lines, Select } from '../ui/Fields.tsx'
import { MakingProgress } from './MakingProgress.tsx'
import './worktrees.css'

/** The pause in the typing after which git is asked about the names. */
const TYPING_PAUSE_MS = 200

/** What follows "Agent" and "Options" in a row's labels. */
const suffixOf = (row: number): string => (row === 0 ? '' : ` ${row + 1}`)

export function NewWorktreeDialog({ workspaceId }: { workspaceId: string }): ReactNode {
  const offers = useApp((state) => state.offers).filter(({ id }) => id !== null)
  const setUps = useApp(({ settings }) => settings.setUp)
  const [choices, setChoices] = useState<WorktreeChoices | null>(null)
  const [agentIds, setAgentIds] = useState([''])
  const [branch, setBranch] = useState('')
  const [from, setFrom] = useState('')
  const [attempts, setAttempts] = useState('1')
  const [typedSetUp, setTypedSetUp] = useState<string | null>(null)
  const [underWay, setUnderWay] = useState<string | null>(null)
  // Create meets the same failure, and says so.
  useEffect(() => void call('worktree.choices', { where: { workspaceId } }).then(setChoices, () => {}), [workspaceId])
  const chosen = agentIds.filter(Boolean)
  const isOne = chosen.length < 2 && attempts === '1'
  const start = useStartingPoint(workspaceId, from.trim() || choices?.mainLine, isOne ? branch : undefined)
  const behind = start?.behind
  const stored = setUps[choices?.setUpKey ?? ''] ?? ''
  const setUp = typeof stored === 'string' ? stored : joinCommandLine(stored)

  const create = async (field: (name: string) => string, closed: AbortSignal): Promise<void> => {
    const where = { workspaceId }
    const agents = await Promise.all(agentIds.flatMap((id, row) => (id ? typedSpec(id, field, suffixOf(row)) : [])))
    const known = choices ?? (await call('worktree.choices', { where }))
    // One that is stored as a list of words stays so until it is edited, since a shell might read it otherwise.
    if (typedSetUp !== null && typedSetUp !== setUp) await saveSetUp(known, typedSetUp.trim())
    if (closed.aborted) return
    const requestId = crypto.randomUUID()
    closed.addEventListener('abort', () => act('worktree.cancel', { requestId }))
    const prompt = field('prompt').trim() || undefined
    const base = { from, defaultFrom: known.mainLine, submodules: field('submodules') !== '' }
    const request = { where, requestId, branch, ...base, attempts: Number(attempts), agents, prompt, focus: true }
    setUnderWay(requestId)
    await call('worktree.new', request).finally(() => setUnderWay(null))
  }
  const open = (folder: string): void => {
    closeDialog()
    act('workspace.open', { folder, focus: true })
  }

  return (
    <FormDialog title="New worktree" submit="Create" wide onSubmit={create}>
      <div className="worktree-fields">
        <Field
          label="Branch"
          required
          list="branches"
          placeholder="New or existing"
          value={branch}
          onChange={({ target }) => setBranch(target.value)}
        />
        <Field
          label="Base"
          list="branches"
          placeholder={baseName(choices?.mainLine ?? '')}
          value={from}
          onChange={({ target }) => setFrom(target.value)}
        />
        <Field
          label={chosen.length > 1 ? 'Attempts each' : 'Attempts'}
          type="number"
          required
          min={1}
          max={MOST_ATTEMPTS}
          value={attempts}
          onChange={({ target }) => setAttempts(target.value)}
        />
      </div>
      {behind && (
        <div className="obstacles row" role="status" data-tone="warning">
          <p className="grow">{behindText(behind)}</p>
          <Button onClick={() => setFrom(behind.upstream)}>Start from {behind.upstream}</Button>
        </div>
      )}
      {agentIds.map((agentId, row) => (
        <div key={row} className="agent-fields">
          <Select
            label={`Agent${suffixOf(row)}`}
            value={agentId}
            options={{ '': 'None', ...Object.fromEntries(offers.map(({ id, label }) => [id, label])) }}
            onChange={({ target }) => setAgentIds(agentIds.with(row, target.value))}
          />
          {agentId !== '' && <OptionsField suffix={suffixOf(row)} />}
        </div>
      ))}
      {agentIds.at(-1) !== '' && agentIds.length < MOST_ATTEMPTS && (
        <div>
          <Button
            onClick={() =>
              setAgentIds([
                ...agentIds,
                offers.find(({ id, isFound }) => isFound && !chosen.includes(id ?? ''))?.id ?? '',
              ])
            }
          >
            Add another agent
          </Button>
        </div>
      )}
      <datalist id="branches">
        {choices?.branches.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      {chosen.length > 0 && (
        <Lines label="First prompt" name="prompt" rows={4} maxLength={100_000} placeholder="Each attempt gets it" />
      )}
      <Field
        label="Set-up command"
        placeholder="npm ci && npm run build"
        hint="Your shell runs it in each new worktree of this repository, before the agent."
        value={typedSetUp ?? setUp}
        onChange={({ target }) => setTypedSetUp(target.value)}
      />
      {start?.hasSubmodules && <Check label="Check out the submodules" name="submodules" />}
      {choices && choices.unopened.length > 0 && (
        <details>
          <summary className="muted">Worktrees that are not open ({choices.unopened.length})</summary>
          <ul className="worktree-list">
            {choices.unopened.map(({ path, branch }) => (
              <li key={path} className="row">
                <span className="truncate">{branch ?? 'Detached'}</span>
                <span className="muted grow truncate" title={path}>
                  {path}
                </span>
                <Button aria-label={`Open ${branch ?? path}`} onClick={() => open(path)}>
                  Open
                </Button>
              </li>
            ))}
          </ul>
        </details>
      )}
      {underWay && <MakingProgress requestId={underWay} />}
    </FormDialog>
  )
}

/** The last answer stays until the next has come, so that the form does not jump at each key. */
function useStartingPoint(workspaceId: string, from?: string, branch?: string): StartingPoint | undefined {
  const [start, setStart] = useState<StartingPoint>()
  useEffect(() => {
    let isWanted = from !== undefined
    const ask = async (): Promise<void> => {
      const answer = await call('worktree.starting-point', { where: { workspaceId }, from, branch })
      if (isWanted) setStart(answer)
    }
    // Create meets the same failure, and says so.
    const timer = setTimeout(() => isWanted && ask().catch(() => {}), TYPING_PAUSE_MS)
    return () => ((isWanted = false), clearTimeout(timer))
  }, [workspaceId, from, branch])
  return start
}

function saveSetUp({ repository, setUpKey }: WorktreeChoices, command: string): Promise<void> {
  const { settings } = useApp.getState()
  const key = setUpKey ?? repository
  const { [key]: _earlier, ...others } = settings.setUp
  return call('app.save-settings', {
    ...settings,
    setUp: command.length > 0 ? { ...others, [key]: command } : others,
  })
}
