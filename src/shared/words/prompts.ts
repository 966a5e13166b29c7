import { PROMPT_CHARACTERS, type PromptWait } from '../prompts.ts'
import { count } from './figures.ts'

export const PROMPT_ERRORS = {
  underWay: 'This prompt is already on its way.',
  noPane: 'Nothing was sent, because that pane is not an agent of this workspace.',
  ended: 'The prompt was not delivered, because the agent is no longer running.',
  tooLong: `Nothing was sent, because the prompt is longer than ${count(PROMPT_CHARACTERS)} characters.`,
  noPaste: 'Nothing was sent. This agent takes no pasted text, so each line would be a prompt of its own.',
  command:
    'Nothing was sent, because the agent would run this as a command. Begin with a word, or type it in its pane.',
  notShown: 'The prompt was pasted, but the agent did not show it, so Enter was not pressed. Look at its pane.',
  notBegun: 'The prompt was typed, but the agent gave no sign of taking it. Look at its pane before you send it again.',
}

export const PROMPT_OUTCOMES = {
  delivered: 'The agent has the prompt.',
  queued: 'The agent has the prompt, and reads it during or after its present turn.',
}

export function promptWaitText(wait: PromptWait | null, agent: string): string {
  if (wait === null) return `Sending to ${agent}…`
  switch (wait.kind) {
    case 'start':
      return `Waiting for ${agent} to start.`
    case 'dialog':
      return `Waiting for you to answer the dialog in ${agent}${wait.question ? `: ${wait.question}` : '.'}`
    case 'prompt':
      return `Waiting for ${agent} to show its prompt.`
    case 'draft':
      return `Waiting for you to send or clear the words at the prompt of ${agent}.`
    case 'aside':
      return `Waiting for you to go back to the main conversation in ${agent}.`
    case 'command':
      return `Waiting for you to finish or clear the command that is typed in ${agent}.`
  }
}
