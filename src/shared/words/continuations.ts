import type { Continuation } from '../continuations.ts'
import { clockTime } from './clock-time.ts'
import { HAND_OVER_WORDS } from './hand-over.ts'
import { promptWaitText } from './prompts.ts'

export const CONTINUATION_WORDS = {
  atReset: 'Continue at the reset',
  resetsAt: (at: number): string => `It resets at ${clockTime(at)}.`,
  retrying: 'The agent keeps trying, and goes on by itself once the limit has reset.',
  promise:
    'If Tender is closed or the computer is asleep then, it continues as soon as it can. It does not if you go on with the conversation first.',
  notContinued: 'This turn could not be continued.',
  notAtLimit: 'That conversation is no longer at a usage limit.',
  noReset: 'The agent has not said when its limit resets.',
  notResumed: 'Its agent has not resumed the conversation of that turn.',
  shellInUse: 'Its shell has been used since, so the agent was not started in it. Resume it in its pane.',
  optionsMissing: 'Its agent would start without some of its options. Resume it in its pane.',
}

/** The prompt that continues a turn. `request` is the turn's own, for an agent that may have forgotten it. */
export function goOnPrompt(request: string | null): string {
  if (request?.startsWith(HAND_OVER_WORDS.goOn)) return request
  return request ? `${HAND_OVER_WORDS.goOn} My request was:\n\n${request}` : HAND_OVER_WORDS.goOn
}

export function continuationText({ step }: Continuation, agent: string): string {
  switch (step.kind) {
    case 'reset':
      return `Waiting for the usage limit to reset at ${clockTime(step.at)}, to continue then.`
    case 'sending':
      return promptWaitText(step.wait, agent)
    case 'failed':
      return `Not continued. ${step.problem}`
  }
}
