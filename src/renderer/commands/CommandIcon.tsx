import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { type CommandId, COMMANDS } from '../../shared/commands.ts'
import { IconButton } from '../ui/Button.tsx'
import { shortcutText } from './keys.ts'
import { runCommand } from './run-command.ts'

export function commandHint(command: CommandId): string {
  const shortcut = shortcutText(command)
  return `${COMMANDS[command].label}${shortcut ? ` (${shortcut})` : ''}`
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
