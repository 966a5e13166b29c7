import type { ReactNode } from 'react'
import { agentsInOrder } from '../commands/agent-actions.ts'
import { useApp } from '../store.ts'
import { FormDialog } from '../ui/Dialog.tsx'
import { Lines, Select } from '../ui/Fields.tsx'
import { OptionsField, typedSpec } from './AgentOptions.tsx'
import { openPane } from './open-pane.ts'

export function NewAgentDialog(): ReactNode {
  const offers = agentsInOrder(useApp())
  const start = async (field: (name: string) => string): Promise<void> => {
    await openPane(await typedSpec(field('agent'), field), undefined, field('prompt').trim() || undefined)
  }
  return (
    <FormDialog title="New agent" submit="Start" onSubmit={start}>
      <Select label="Agent" name="agent" options={Object.fromEntries(offers.map(({ id, label }) => [id, label]))} />
      <OptionsField />
      <Lines label="First prompt" name="prompt" rows={5} maxLength={100_000} placeholder="Optional" />
    </FormDialog>
  )
}
