// What the rows of opencode's messages mean. A row changes until its message is complete, so each part is taken once it has settled.
import * as z from 'zod'
import type { TurnOutcome } from '../../../shared/conversations.ts'
import { type Draft, patchedFiles } from '../../conversations/draft.ts'
import { errorWordsIn } from '../../conversations/error-words.ts'

const REJECTED =
  /^The user rejected permission to use this specific tool call(?:\.| with the following feedback: ([^]*))$/

/** The fields of a row that are used. SQLite picks them out, so that tools' output never reaches Tender. */
const field = (table: string, path: string): string =>
  `CASE WHEN json_valid(${table}.data) THEN json_extract(${table}.data, '$.${path}') END`
const fields = (table: string, paths: Record<string, string>): string =>
  Object.entries(paths)
    .map(([name, path]) => `'${name}', ${field(table, path)}`)
    .join()

const PART = fields('p', {
  type: 'type',
  text: 'text',
  isSynthetic: 'synthetic',
  endedAt: 'time.end',
  tool: 'tool',
  status: 'state.status',
  error: 'state.error',
  command: 'state.input.command',
  path: 'state.input.filePath',
  patch: 'state.input.patchText',
  questions: 'state.input.questions',
  answers: 'state.metadata.answers',
})

const MESSAGE = fields('m', {
  role: 'role',
  mode: 'mode',
  completedAt: 'time.completed',
  finish: 'finish',
  errorName: 'error.name',
  error: 'error.data.message',
  errorStatus: 'error.data.statusCode',
})

/** An SQL expression for the message `m`, as JSON that fits `messageSchema`. */
export const MESSAGE_JSON = `json_object(${MESSAGE},
  'isSuperseded', EXISTS (SELECT 1 FROM message l WHERE l.session_id = m.session_id
    AND (l.time_created, l.id) > (m.time_created, m.id) AND ${field('l', 'role')} = 'assistant'),
  'parts', json((SELECT json_group_array(json_object('id', p.id, 'at', p.time_created, ${PART}))
    FROM (SELECT * FROM part WHERE message_id = m.id ORDER BY id) p WHERE ${field('p', 'type')} IN ('text', 'tool'))))`

const text = z.string().catch('')
const number = z.number().nullable().catch(null)

const partSchema = z.object({
  ...{ id: text, at: number, type: text, text, isSynthetic: z.unknown(), endedAt: number },
  ...{ tool: text, status: text, error: text, command: text, path: text, patch: text },
  questions: z.array(z.object({ question: text })).catch([]),
  answers: z.array(z.array(z.string())).catch([]),
})

export const messageSchema = z.object({
  ...{ role: text, mode: text, completedAt: number, finish: text, isSuperseded: number },
  ...{ errorName: text, error: text, errorStatus: number, parts: z.array(partSchema) },
})

type Message = z.infer<typeof messageSchema>

export interface MessageState {
  isInTurn: boolean
  /** The parts that have been taken of the message that is not complete. */
  taken: string[]
}

/** Takes what has settled. True once nothing more can come of this message. */
export function readMessage(message: Message, draft: Draft, state: MessageState): boolean {
  const isUser = message.role === 'user'
  const isComplete = Boolean(message.completedAt ?? message.isSuperseded) || !/^(user|assistant)$/.test(message.role)
  const isSummary = message.mode === 'compaction'
  for (const part of isSummary ? [] : message.parts) {
    if (part.isSynthetic || state.taken.includes(part.id)) continue
    if (!isUser && !isComplete && (part.type === 'text' ? !part.endedAt : part.status === 'pending')) break
    draft.at = part.at
    if (isUser ? state.taken.length === 0 : !state.isInTurn) draft.startTurn()
    state.isInTurn = true
    state.taken.push(part.id)
    if (part.type === 'text') draft.say(isUser ? 'user' : 'agent', part.text)
    else if (part.tool === 'bash') draft.say('command', part.command)
    else if (/^(write|edit|multiedit)$/.test(part.tool)) draft.edit(part.path ? [part.path] : [])
    else draft.edit(patchedFiles(part.patch))
  }
  if (!isComplete) return false
  state.taken = []
  for (const part of message.parts) readReply(part, draft)
  const outcome = message.completedAt && state.isInTurn ? outcomeOf(message) : null
  if (outcome && !(isSummary && outcome.outcome === 'done')) {
    draft.at = message.completedAt
    draft.endTurn(outcome)
    state.isInTurn = false
  }
  return true
}

function readReply(part: Message['parts'][number], draft: Draft): void {
  draft.at = part.at
  const rejected = REJECTED.exec(part.error)
  if (rejected) draft.decline(part.command || part.path || patchedFiles(part.patch).join(', '), rejected[1])
  for (const [at, { question }] of part.questions.entries()) draft.answer(question, part.answers[at] ?? [])
}

/** Null if the turn goes on after this message. */
function outcomeOf({ errorName, error, errorStatus, finish, parts }: Message): TurnOutcome | null {
  const wasRefused = parts.some((part) =>
    /rejected permission to use this specific tool call\.$|dismissed this question/.test(part.error),
  )
  if (errorName === 'MessageAbortedError' || wasRefused) return { outcome: 'interrupted' }
  if (errorName)
    return { outcome: 'failed', error: errorWordsIn(error) || errorName, isUsageLimit: errorStatus === 429 }
  return finish === 'tool-calls' || finish === 'unknown' ? null : { outcome: 'done' }
}
