import type { Banner } from '../panes.ts'

export const AGENT_WORDS = {
  exitedAtOnce: (label: string, ending: string, words: string): string =>
    `${label} ended at once. ${ending}\n${words || 'It printed nothing.'}`,
  resumeOffer: (label: string): string => `${label} was running in this shell.`,
}

/** Says that an agent runs without an option of Tender's, and what is lost by that. */
export function withoutFlagNote(label: string, flag: string, loss: string): Banner {
  return {
    kind: 'note',
    headline: `${label} rejected ${flag}, so Tender started it without that.`,
    advice: loss,
  }
}

export const FLAG_LOSSES = {
  conversation: 'This pane may not resume its conversation. A newer version of the agent may accept the option.',
  prompt: (prompt: string): string => `Your first prompt was not sent: ${prompt}`,
  signals: 'This pane may not show its status, or resume its conversation.',
}
