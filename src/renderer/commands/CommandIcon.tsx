import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { type CommandId, COMMANDS } from '../../shared/commands.ts'
import { IconButton } from '../ui/Button.tsx'
import { runCommand } from './run-command.ts'
import { withShortcut } from './user-keys.ts'

export function commandHint(command: CommandId): string {
  return withShortcut(COMMANDS[command].label, command)
}

export function CommandIcon({ icon, command }: { icon: LucideIcon; command: CommandId }): ReactNode {
  return (
    <IconButton
      icon={icon}
      label={COMMANDS[command].label}
      title={commandHint(command)}
      onClick={() => runCommand(command)}
    />
  )
}
