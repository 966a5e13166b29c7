import type { Destination } from '../hand-over.ts'

const CARRIED: Record<Destination['carries'], (isShortened: boolean) => string> = {
  turns: (isShortened) =>
    `The model gets ${isShortened ? 'the turns that fit' : 'every turn'}, with the commands and their output, though its screen will not show them. Reasoning and images are not carried.`,
  transcript: () =>
    'The agent is told to read a transcript: what you and the agent said, the commands and the names of edited files. The output of commands, reasoning and images are not carried.',
}

export const HAND_OVER_WORDS = {
  title: 'Continue elsewhere',
  carried: (carries: Destination['carries'], isShortened: boolean) =>
    `${CARRIED[carries](isShortened)} Nor are its options, approvals or running commands. The original is not changed.`,
  shortened: (carries: Destination['carries']) =>
    carries === 'turns'
      ? 'The conversation is too long for a model to take whole, so the oldest commands are left out, and messages only if that is not enough.'
      : 'The conversation is too long for a model to take whole, so the transcript has your first prompts and the latest part, and says what it leaves out.',
  endsWait: "The original's wait at the limit is ended, so that two agents do not do the same work.",
  cancelled: 'It was cancelled, so no pane was opened.',
  lostFolder: (folder: string, workspace: string) =>
    `${folder} is gone, so the new conversation starts in ${workspace}.`,
  goOn: 'Go on where this was cut off.',
  nowhere: 'No agent that can take a conversation is installed.',
  gone: 'That conversation is no longer there.',
  empty: 'Nothing has been said in that conversation yet.',
  cannotTake: (agent: string) =>
    `"${agent}" cannot be given a conversation. Choose Codex, Claude Code, Gemini CLI or opencode.`,
  noWorkspace: (folder: string | null) =>
    `${folder ? `${folder} is gone` : 'The conversation names no folder'}. Open a folder to continue in.`,
  notReady: (home: string) =>
    `Codex is still indexing ${home}, so it cannot take the conversation yet. Try again once it is ready, or choose another.`,
  atLimit: 'This account has reached its usage limit.',
  atLimitAdvice: 'The conversation is kept. Until the limit resets, you can continue it elsewhere.',
  continueWith: (label: string) => `Continue in ${label}`,
}

/** The first prompt of an agent that is given a transcript. It begins with the title, since agents name a conversation by it. */
export function transcriptPrompt(title: string | null, from: string, file: string, prompt: string | null): string {
  // An agent takes `@name` for a file to attach.
  const opening = `Continuing ${title ? `"${title.replaceAll('@', '')}"` : 'a conversation'} from ${from}.`
  const task = prompt ? `Then do this:\n\n${prompt}` : 'Then say briefly where the work stands, and wait for me.'
  return `${opening} Its transcript is in ${file} . Read all of that file first, in parts if need be. ${task}`
}

export const transcriptName = (id: string): string => `tender-transcript-${id}.md`

const TRANSCRIPT_PROMPT =
  /^(Continuing .*\.) Its transcript is in (.+tender-transcript-\w+\.md) \. Read all of that file first, in parts if need be\./

/** Longer than the part of that prompt which Tender wrote. */
const OPENING_CHARACTERS = 5000

/** The file that a `transcriptPrompt` names. Null for any other prompt. */
export function transcriptNamedIn(prompt: string): string | null {
  return TRANSCRIPT_PROMPT.exec(prompt.slice(0, OPENING_CHARACTERS))?.[2] ?? null
}

/** A `transcriptPrompt` for a reader who has been shown the transcript itself. */
export function withTranscriptAbove(prompt: string): string {
  return prompt.replace(TRANSCRIPT_PROMPT, '$1 Its transcript is above.')
}
