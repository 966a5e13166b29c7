// What the lines of Gemini CLI's conversation files mean. docs/dev/conversations.md lists their forms.
import * as z from 'zod'
import type { TurnOutcome } from '../../../shared/conversations.ts'
import { type Draft, timeOf } from '../../conversations/draft.ts'
import { errorWordsIn } from '../../conversations/error-words.ts'
import { jsonOf } from '../../conversations/file-lines.ts'
import { addRange, type LineFormat, type Range } from '../../conversations/json-log.ts'
import { parseJson } from '../../storage/json-lines.ts'

/** A message is written again whenever one of its tools has got further, at most this many messages and calls later. */
const REMEMBERED_IDS = 64

/** What Gemini CLI says in the user's name, and in the model's after a compression. */
const INJECTED =
  /^\s*(<(session_context|hook_context|state_snapshot)>|System: |Got it\. Thanks for the (additional )?context!$)/
const REFERENCED_FILES = /\n?--- Content from referenced files ---[^]*/
const TYPED_COMMAND = /^I ran the following shell command:\s*```sh\n([^]*?)\n```/
const DENIED = '[Operation Cancelled] Reason: User denied'
const USAGE_LIMIT = /usage limit|quota|RESOURCE_EXHAUSTED/i

const parts = z.array(z.object({ text: z.string().optional(), thought: z.unknown().optional() }))
const content = z
  .string()
  .transform((text) => [text])
  .or(parts.transform((all) => all.flatMap(({ text, thought }) => (thought ? [] : (text ?? [])))))
const args = z.object({
  command: z.string().optional(),
  file_path: z.string().optional(),
  questions: z.array(z.object({ question: z.string() })).optional(),
})
const response = z.object({ output: z.string().optional(), error: z.string().optional() })
const callSchema = z.object({
  id: z.string(),
  name: z.string(),
  args: args.catch({}),
  result: z.array(z.object({ functionResponse: z.object({ response }).optional() })).catch([]),
})
const answersSchema = z.object({ answers: z.record(z.string(), z.string()) })

const messageSchema = z.object({
  id: z.string(),
  type: z.string(),
  timestamp: z.unknown().optional(),
  content: content.catch([]),
  /** The prompt as it was typed, where the model was given more. */
  displayContent: content.optional().catch(undefined),
  toolCalls: z.array(callSchema).default([]),
})

type Message = z.infer<typeof messageSchema>
type Envelope = { $rewindTo?: unknown; $set?: { summary?: unknown } | null; summary?: unknown; startTime?: unknown }

export interface GeminiLineState {
  isInTurn: boolean
  /** An answer with no call of a tool. It ends the turn, unless it is written again with one. */
  answer: { id: string; at: number | null } | null
  /** The ends of the ids of the latest messages and calls. */
  taken: string[]
}

export const GEMINI_LINES: LineFormat<GeminiLineState> = {
  initialState: () => ({ isInTurn: false, answer: null, taken: [] }),

  skips: (head) => head.startsWith('{"$patch"') || head.includes('"type":"user","content":[{"functionResponse"'),

  note(line: Envelope, notes) {
    const summary = line.$set?.summary ?? line.summary
    if (typeof summary === 'string') notes.topic = summary
    notes.startedAt ??= timeOf(line.startTime)
  },

  mayRewind: (line: Envelope) => typeof line.$rewindTo === 'string',

  /** Gemini CLI also rewinds by itself, past a turn that failed or was cancelled. That takes back no answer, and does not count. */
  async findRewound(lines) {
    const rewound: Range[] = []
    const starts = new Map<string, number>()
    const answers: number[] = []
    for await (const some of lines) {
      for (const { bytes, start, end } of some) {
        const line: Envelope = jsonOf(bytes) ?? {}
        const message = messageSchema.safeParse(line).data
        if (message) {
          const first = starts.get(message.id) ?? start
          starts.set(message.id, first)
          if (answers.at(-1) === first) answers.pop()
          if (isAnswer(message)) answers.push(first)
        }
        const from = starts.get(String(line.$rewindTo))
        if (from === undefined || from > (answers.at(-1) ?? -1)) continue
        addRange(rewound, [from, end])
        while ((answers.at(-1) ?? -1) >= from) answers.pop()
      }
    }
    return rewound
  },

  read(line: Envelope, draft, state) {
    if (line.$rewindTo) {
      endAfterAnswer(draft, state)
      // This is all that is written when an approval is refused. The turn stays open, since an error may follow.
      draft.at = null
      if (state.isInTurn) draft.endTurn({ outcome: 'interrupted' })
    }
    const message = messageSchema.safeParse(line).data
    if (!message) return
    if (message.id !== state.answer?.id) endAfterAnswer(draft, state)
    draft.at = timeOf(message.timestamp)
    const text = takes(message.id, state) ? textOf(message) : ''
    if (message.type === 'user') return readPrompt(text, draft, state)
    if (message.type === 'info' && text.startsWith('Request cancelled'))
      endTurn({ outcome: 'interrupted' }, draft, state)
    if (message.type === 'error' && text)
      endTurn({ outcome: 'failed', error: errorWordsIn(text), isUsageLimit: USAGE_LIMIT.test(text) }, draft, state)
    if (message.type !== 'gemini') return

    const calls = message.toolCalls.filter(({ id }) => takes(id, state))
    if (!text && calls.length === 0) return readReplies(message, draft, state)
    if (!state.isInTurn) draft.startTurn()
    state.isInTurn = true
    state.answer = isAnswer(message) ? { id: message.id, at: draft.at } : null
    draft.say('agent', text)
    for (const { name, args: given } of calls) {
      if (name === 'run_shell_command') draft.say('command', given.command ?? '')
      if (name === 'write_file' || name === 'replace') draft.edit([given.file_path ?? []].flat())
    }
    readReplies(message, draft, state)
  },

  finish: endAfterAnswer,
}

function textOf({ content: texts, displayContent }: Message): string {
  return (displayContent ?? texts).filter((text) => !INJECTED.test(text)).join('')
}

function isAnswer(message: Message): boolean {
  return message.type === 'gemini' && message.toolCalls.length === 0 && textOf(message).trim() !== ''
}

/** False for an id that has been taken already. */
function takes(id: string, state: GeminiLineState): boolean {
  const end = id.slice(-12)
  if (state.taken.includes(end)) return false
  state.taken = [...state.taken.slice(1 - REMEMBERED_IDS), end]
  return true
}

function readPrompt(text: string, draft: Draft, state: GeminiLineState): void {
  const command = TYPED_COMMAND.exec(text)?.[1]
  if (command !== undefined) return draft.say('command', command)
  if (!text.trim()) return
  state.isInTurn = true
  draft.startTurn()
  draft.say('user', text.replace(REFERENCED_FILES, ''))
}

function readReplies({ toolCalls }: Message, draft: Draft, state: GeminiLineState): void {
  for (const { id, name, args: given, result } of toolCalls) {
    const { output = '', error = '' } = result[0]?.functionResponse?.response ?? {}
    const answers = name === 'ask_user' ? parseJson(output, answersSchema)?.answers : undefined
    if (!(answers || error.startsWith(DENIED)) || !takes(`${id}!`, state)) continue
    if (!answers) draft.decline(given.command ?? given.file_path)
    for (const [at, { question }] of (given.questions ?? []).entries())
      draft.answer(question, [answers?.[at] ?? []].flat())
  }
}

function endAfterAnswer(draft: Draft, state: GeminiLineState): void {
  if (!state.answer) return
  draft.at = state.answer.at
  endTurn({ outcome: 'done' }, draft, state)
}

function endTurn(outcome: TurnOutcome, draft: Draft, state: GeminiLineState): void {
  if (state.isInTurn) draft.endTurn(outcome)
  Object.assign(state, { isInTurn: false, answer: null })
}
