import { type Command, Option } from 'commander'
import { CallError } from '../main/app/calls.ts'
import { AGENT_STATE_NAMES, type AgentState } from '../shared/agent-status.ts'
import { EXIT } from './context.ts'
import { inApp } from './running-app.ts'

export function addNotifyCommand(program: Command, finish: (command: Promise<number>) => Promise<void>): void {
  program
    .command('notify')
    .description('set the status and the message of the pane that this command runs in')
    .addOption(new Option('--status <state>', 'the status').choices(AGENT_STATE_NAMES).default('needs-you'))
    .argument('<text>', 'the message; put -- before one that begins with a dash')
    .action((message: string, { status }: { status: AgentState }) => finish(notify(status, message)))
}

async function notify(state: AgentState, message: string): Promise<number> {
  const paneId = process.env.TENDER_PANE
  if (!paneId) throw new CallError('bad-input', "TENDER_PANE is not set. Run this in one of Tender's panes.")
  await inApp((call) => call('pane.notify', { paneId, state, message }))
  return EXIT.success
}
