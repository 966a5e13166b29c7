import { Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { joinCommandLine, splitCommandLine } from '../../shared/command-line.ts'
import type { Profile } from '../../shared/settings.ts'
import { typedCommand } from '../panes/PaneDialogs.tsx'
import { IconButton } from '../ui/Button.tsx'

export function ProfileFields({ profile, onRemove }: { profile: Profile; onRemove(): void }): ReactNode {
  const { id, name, command, resumeArguments = [], variables = {} } = profile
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
      <input
        aria-label="Agent command"
        name={`command-${id}`}
        required
        placeholder="Command and arguments"
        defaultValue={joinCommandLine(command)}
      />
      <IconButton icon={Trash2} label="Remove this agent" onClick={onRemove} />
      <input
        aria-label="Resume arguments"
        name={`resume-${id}`}
        placeholder="Arguments to resume"
        defaultValue={joinCommandLine(resumeArguments)}
      />
      <input
        aria-label="Variables"
        name={`variables-${id}`}
        placeholder="Variables, as NAME=value"
        defaultValue={joinCommandLine(Object.entries(variables).map((pair) => pair.join('=')))}
      />
    </div>
  )
}

/** The profile that its fields now hold. Throws for a variable without a name. */
export function typedProfile(id: string, field: (name: string) => string): Profile {
  const resumeArguments = splitCommandLine(field(`resume-${id}`))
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
    command: typedCommand(field(`command-${id}`)),
    ...(resumeArguments.length > 0 && { resumeArguments }),
    ...(variables.length > 0 && { variables: Object.fromEntries(variables) }),
  }
}
