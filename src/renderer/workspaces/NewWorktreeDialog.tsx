import { type ReactNode, useEffect, useState } from 'react'
import { joinCommandLine, splitCommandLine } from '../../shared/command-line.ts'
import { baseName } from '../../shared/words/changes.ts'
import { MOST_ATTEMPTS, type WorktreeChoices } from '../../shared/workspace.ts'
import { act, call } from '../bridge.ts'
import { OptionsField, typedSpec } from '../panes/AgentOptions.tsx'
import { closeDialog, useApp } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { FormDialog } from '../ui/Dialog.tsx'
import { Field, Lines, Select } from '../ui/Fields.tsx'
import { MakingProgress } from './MakingProgress.tsx'
import './worktrees.css'

export function NewWorktreeDialog({ workspaceId }: { workspaceId: string }): ReactNode {
  const offers = useApp((state) => state.offers).filter(({ id }) => id !== null)
  const setUps = useApp(({ settings }) => settings.setUp)
  const [choices, setChoices] = useState<WorktreeChoices | null>(null)
  const [agentId, setAgentId] = useState('')
  const [typedSetUp, setTypedSetUp] = useState<string | null>(null)
  const [underWay, setUnderWay] = useState<string | null>(null)
  // Create meets the same failure, and says so.
  useEffect(() => void call('worktree.choices', { where: { workspaceId } }).then(setChoices, () => {}), [workspaceId])

  const create = async (field: (name: string) => string, closed: AbortSignal): Promise<void> => {
    const where = { workspaceId }
    const agent = agentId === '' ? undefined : await typedSpec(agentId, field)
    if (typedSetUp !== null) await saveSetUp(await call('worktree.choices', { where }), splitCommandLine(typedSetUp))
    if (closed.aborted) return
    const requestId = crypto.randomUUID()
    closed.addEventListener('abort', () => act('worktree.cancel', { requestId }))
    const prompt = field('prompt').trim() || undefined
    const [branch, from, attempts] = [field('branch'), field('from'), Number(field('attempts'))]
    setUnderWay(requestId)
    await call('worktree.new', { where, requestId, branch, from, attempts, agent, prompt, focus: true }).finally(() =>
      setUnderWay(null),
    )
  }
  const open = (folder: string): void => {
    closeDialog()
    act('workspace.open', { folder, focus: true })
  }

  return (
    <FormDialog title="New worktree" submit="Create" wide onSubmit={create}>
      <div className="worktree-fields">
        <Field label="Branch" name="branch" required list="branches" placeholder="New or existing" />
        <Field label="Base" name="from" list="branches" placeholder={baseName(choices?.current ?? '')} />
        <Select
          label="Agent"
          value={agentId}
          options={{ '': 'None', ...Object.fromEntries(offers.map(({ id, label }) => [id, label])) }}
          onChange={({ target }) => setAgentId(target.value)}
        />
        <Field label="Attempts" name="attempts" type="number" required min={1} max={MOST_ATTEMPTS} defaultValue={1} />
      </div>
      <datalist id="branches">
        {choices?.branches.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      {agentId !== '' && <OptionsField />}
      {agentId !== '' && (
        <Lines label="First prompt" name="prompt" rows={4} maxLength={100_000} placeholder="Each attempt gets it" />
      )}
      <Field
        label="Set-up command"
        placeholder="npm ci"
        hint="It runs in each new worktree of this repository, before the agent. No shell reads it."
        value={typedSetUp ?? joinCommandLine(setUps[choices?.setUpKey ?? ''] ?? [])}
        onChange={({ target }) => setTypedSetUp(target.value)}
      />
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

function saveSetUp({ repository, setUpKey }: WorktreeChoices, command: string[]): Promise<void> {
  const { settings } = useApp.getState()
  const key = setUpKey ?? repository
  const { [key]: _earlier, ...others } = settings.setUp
  return call('app.save-settings', {
    ...settings,
    setUp: command.length > 0 ? { ...others, [key]: command } : others,
  })
}
