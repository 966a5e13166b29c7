import { Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { joinCommandLine, splitCommandLine, splitOptions } from '../../shared/command-line.ts'
import type { Profile } from '../../shared/settings.ts'
import { typedCommand } from '../panes/PaneDialogs.tsx'
import { useApp } from '../store.ts'
import { IconButton } from '../ui/Button.tsx'

export function ProfileFields({ profile, onRemove }: { profile: Profile; onRemove(): void }): ReactNode {
  const { id, name, command = [], resumeArguments = [], variables = {} } = profile
  const [agent, setAgent] = useState(profile.agent ?? '')
  const builtIn = useApp((state) => state.offers).filter((offer) => offer.id !== null && !offer.isProfile)
  // One that is not on the PATH today is still the profile's agent.
  const kinds = new Map([
    [profile.agent ?? '', profile.agent],
    ...builtIn.map((offer) => [offer.spec.agent, offer.label] as const),
  ])
  kinds.delete('')
  return (
    <div className="settings-profile">
      <input
        aria-label="Agent name"
        name={`name-${id}`}
        required
        maxLength={100}
        placeholder="Name"
        defaultValue={name}
      />
      <div className="row">
        <select aria-label="Runs" name={`agent-${id}`} value={agent} onChange={({ target }) => setAgent(target.value)}>
          <option value="">A command</option>
          {[...kinds].map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        <input
          aria-label="Agent command"
          name={`command-${id}`}
          hidden={agent !== ''}
          required={agent === ''}
          placeholder="Command and arguments"
          defaultValue={joinCommandLine(command)}
        />
        <input
          aria-label="Agent options"
          name={`options-${id}`}
          hidden={agent === ''}
          placeholder="Options, such as --model NAME"
          defaultValue={joinCommandLine(profile.arguments ?? [])}
        />
      </div>
      <IconButton icon={Trash2} label="Remove this agent" onClick={onRemove} />
      <input
        aria-label="Resume arguments"
        name={`resume-${id}`}
        hidden={agent !== ''}
        placeholder="Arguments to resume"
        defaultValue={joinCommandLine(resumeArguments)}
      />
      <input
        aria-label="Variables"
        className="settings-variables"
        name={`variables-${id}`}
        placeholder="Variables, as NAME=value"
        defaultValue={joinCommandLine(Object.entries(variables).map((pair) => pair.join('=')))}
      />
    </div>
  )
}

/** The profile that its fields now hold. Throws for a variable without a name. */
export function typedProfile(id: string, field: (name: string) => string): Profile {
  const agent = field(`agent-${id}`)
  const resumeArguments = agent ? [] : splitCommandLine(field(`resume-${id}`))
  const variables = splitCommandLine(field(`variables-${id}`)).map((word, index) => {
    const at = word.indexOf('=')
    if (at < 1)
      throw new Error(
        `Write each variable as NAME=value, with quotes around a value that has spaces. Word ${index + 1} is not.`,
      )
    return [word.slice(0, at), word.slice(at + 1)] as const
  })
  return {
    id,
    name: field(`name-${id}`),
    ...(agent
      ? { agent, arguments: splitOptions(field(`options-${id}`), agent) }
      : { command: typedCommand(field(`command-${id}`)) }),
    ...(resumeArguments.length > 0 && { resumeArguments }),
    ...(variables.length > 0 && { variables: Object.fromEntries(variables) }),
  }
}
