import type { ReactNode } from 'react'
import { splitOptions } from '../../shared/command-line.ts'
import type { AgentSpec } from '../../shared/panes.ts'
import { call } from '../bridge.ts'
import { Field } from '../ui/Fields.tsx'

/** `suffix` tells it from the others in a form for several agents. */
export function OptionsField({ suffix = '' }: { suffix?: string }): ReactNode {
  return (
    <Field
      label={`Options${suffix}`}
      name={`options${suffix}`}
      placeholder="Optional, such as --model NAME"
      hint={suffix ? undefined : "As you would type them after the agent's name. It gets them again at each resume."}
      spellCheck={false}
    />
  )
}

/** The pane for an agent, from a form that has an `OptionsField` and a first prompt. */
export function typedSpec(agentId: string, field: (name: string) => string, suffix = ''): Promise<AgentSpec> {
  const hasPrompt = field('prompt').trim() !== ''
  return call('agent.spec', { agentId, args: splitOptions(field(`options${suffix}`), agentId), hasPrompt })
}
