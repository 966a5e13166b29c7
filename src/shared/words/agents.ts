import type { ConversationState } from '../conversations.ts'
import type { Banner, Omission } from '../panes.ts'

export const AGENT_WORDS = {
  exitedAtOnce: (label: string, ending: string, words: string): string =>
    `${label} ended at once. ${ending}\n${words || 'It printed nothing.'}`,
  request: (action: NonNullable<ConversationState['lastAction']>): string =>
    action.kind === 'command' ? `Allow this command: ${action.text}` : `Allow an edit of ${action.paths.join(', ')}`,
  resumeOffer: (label: string): string => `${label} was running in this shell.`,
  optionsMissing: 'This agent cannot start again with all that it was given.',
  withoutThem:
    'It may then have fewer limits, or use another account or provider. Its conversation is safe either way.',
  secretsInProfile: 'To keep a secret across restarts, put it in one of your agents in Settings.',
  asBefore: 'It may have fewer limits than before. To be sure of them all, type your own command with that id.',
  twoPrompts: 'The options hold a first prompt, and there is another beside them. Give only one.',
  noOptions: (label: string): string => `${label} takes no options.`,
}

const OMISSIONS: Record<Omission['cause'], (names: string) => string> = {
  secret: (names) => `Not stored, in case of a secret: ${names}.`,
  unclear: (names) =>
    `Unknown to Tender, so the next word may be the first prompt: ${names}. Written as --name=value, an option is kept.`,
  unreadable: (names) => `Tender could not read ${names}.`,
  untypable: (names) => `Cannot be typed safely into this shell: ${names}.`,
  wrapper: (names) => `It ran inside ${names}, which Tender does not run again.`,
}

/** Says what an agent's next start will lack, and why. */
export function omissionsText(omitted: Omission[]): string {
  const lines = Object.entries(OMISSIONS).flatMap(([cause, say]) => {
    const names = new Set(omitted.filter((one) => one.cause === cause).map(({ name }) => name))
    return names.size > 0 ? say([...names].join(cause === 'unreadable' ? ' or ' : ', ')) : []
  })
  return lines.join('\n')
}

/** Says that an agent runs without an option of Tender's, and what is lost by that. */
export function withoutFlagNote(label: string, flag: string, loss: string): Banner {
  return {
    kind: 'note',
    headline: `${label} rejected ${flag}, so Tender started it without that.`,
    advice: loss,
  }
}

/** Gives a first prompt back that Tender could not type. */
export function unsentPromptNote(prompt: string, cause: string | null): Banner {
  return {
    kind: 'note',
    headline: cause ?? 'The agent ended before it took a prompt.',
    advice: `Your first prompt was: ${prompt}`,
  }
}

export const CLAUDE_HELPERS = {
  name: "Claude Code's background service",
  ifStopped:
    'Stopping it interrupts every conversation that Claude Code runs in the background. What was said is kept.',
}

export const FLAG_LOSSES = {
  conversation: 'This pane may not resume its conversation. A newer version of the agent may accept the option.',
  prompt: (prompt: string): string => `Your first prompt was not sent: ${prompt}`,
  signals: 'This pane may not show its status, or resume its conversation.',
}
