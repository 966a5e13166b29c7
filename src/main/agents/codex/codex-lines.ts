// What the lines of Codex's conversation files mean. docs/dev/conversations.md lists the forms of both versions.
import { createHash } from 'node:crypto'
import * as z from 'zod'
import { INJECTED } from '../../codex/index/conversation-lines.ts'
import { type Draft, patchedFiles, timeOf } from '../../conversations/draft.ts'
import { jsonOf } from '../../conversations/file-lines.ts'
import { addRange, type LineFormat, type Range } from '../../conversations/json-log.ts'
import { parseJson } from '../../storage/json-lines.ts'

/** A command's completion is written at most this many calls after the call. */
const REMEMBERED_CALLS = 32

/** Unless the model asks for another time, a command gives its first result after this long, even if it runs on. */
const YIELD_MS = 10_000

/** The kind of a line and of its payload, in the order in which Codex writes them. */
const KINDS = /^\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"(\w+)","payload":\{(?:"type":"(\w+)")?/
const ITEM = /"item":\{"type":"(\w+)","id":"([^"]*)"/
const USEFUL_ITEM = /^(UserMessage|CommandExecution|FileChange)$/

/** An editor's extension puts the open files and the selection before the prompt. */
const AFTER_EDITOR_CONTEXT = '## My request for Codex:\n'
const MEMORY_CITATION = /<oai-mem-citation>[^]*?(<\/oai-mem-citation>|$)/g

/** All the output of a call whose approval was refused. A command that is interrupted as it runs has it too. */
const ABORTED = /^(Wall time: .*\n)?aborted by user/

export const texts = z
  .array(z.object({ text: z.string().optional() }))
  .transform((parts) => parts.flatMap(({ text }) => text ?? []))
const command = z.string().or(z.array(z.string()))
const changes = z.record(z.string(), z.unknown())
const output = { call_id: z.string(), output: z.string().catch('') }
const error = z.object({ message: z.string(), codex_error_info: z.unknown().optional() })

const itemSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('UserMessage'), content: texts }),
  z.object({ type: z.literal('CommandExecution'), id: z.string(), command }),
  z.object({ type: z.literal('FileChange'), id: z.string(), changes }),
])

const payloadSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('message'), role: z.string(), content: texts }),
  z.object({ type: z.literal('user_message'), message: z.string() }),
  z.object({ type: z.literal('item_completed'), item: itemSchema }),
  z.object({ type: z.literal('function_call'), name: z.string(), call_id: z.string(), arguments: z.string() }),
  z.object({ type: z.literal('custom_tool_call'), name: z.string(), call_id: z.string(), input: z.string() }),
  z.object({ type: z.literal('function_call_output'), ...output }),
  z.object({ type: z.literal('custom_tool_call_output'), ...output }),
  z.object({ type: z.literal('local_shell_call'), call_id: z.string().nullish(), action: z.object({ command }) }),
  z.object({ type: z.literal('patch_apply_end'), call_id: z.string(), changes }),
  z.object({ type: z.literal('task_started') }),
  z.object({ type: z.literal('task_complete'), error: error.nullish() }),
  z.object({ type: z.literal('turn_aborted') }),
  z.object({ type: z.literal('thread_rolled_back'), num_turns: z.number() }),
])

const USEFUL_PAYLOADS = new Set<string>(payloadSchema.options.map(({ shape }) => shape.type.value))
const SHELL_TOOLS = new Set(['exec_command', 'shell', 'shell_command', 'container.exec', 'apply_patch'])
const argumentsSchema = z.object({
  cmd: command.optional(),
  command: command.optional(),
  input: z.string().optional(),
  yield_time_ms: z.number().optional().catch(undefined),
})

const questionsSchema = z.object({ questions: z.array(z.object({ id: z.string(), question: z.string() })) })
const answersSchema = z.object({ answers: z.record(z.string(), z.object({ answers: z.array(z.string()) })) })

/** An edit or a question, whose output says what the user made of it. */
type Awaited = { id: string; paths?: string[] } & Partial<z.infer<typeof questionsSchema>>

export interface CodexLineState {
  /** Nothing in the file is the user's. */
  isInternal: boolean
  isInTurn: boolean
  /** The digest of a prompt that has been taken from one of the two lines that hold it. */
  prompt: string | null
  /** The ids of the latest calls that have been taken. */
  calls: string[]
  awaited: Awaited[]
  resultDueAt: number | null
}

type Envelope = { timestamp?: unknown; payload?: { type?: unknown } | null }

export const CODEX_LINES: LineFormat<CodexLineState> = {
  initialState: () => ({ isInternal: false, isInTurn: false, prompt: null, calls: [], awaited: [], resultDueAt: null }),

  skips(head, state) {
    const { isInternal, calls, isInTurn } = state
    if (isInternal) return true
    const [, kind, payload = ''] = KINDS.exec(head) ?? []
    if (!kind) return false
    // That a result has come is all that counts of most, so it is noted here and they need not be parsed.
    if (payload.endsWith('_call_output')) {
      state.resultDueAt = null
      return state.awaited.length === 0
    }
    if (payload === 'message')
      return head.includes('"role":"developer"') || (isInTurn && head.includes('"role":"user"'))
    const [, item, id = ''] = (payload === 'item_completed' && ITEM.exec(head)) || []
    return item ? !USEFUL_ITEM.test(item) || calls.includes(id) : !USEFUL_PAYLOADS.has(payload)
  },

  mayRewind: (line: Envelope) => line.payload?.type === 'thread_rolled_back',

  /** In the older format a rewind is a line that takes back a number of the user's turns. */
  async findRewound(lines) {
    const rewound: Range[] = []
    const turns: number[] = []
    let startedAt: number | null = null
    for await (const some of lines) {
      for (const { bytes, start, end } of some) {
        if (!/"(task_started|user_message|thread_rolled_back)"/.test(bytes.toString('latin1', 0, 200))) continue
        const payload = payloadSchema.safeParse((jsonOf(bytes) as Envelope | undefined)?.payload).data
        if (payload?.type === 'user_message') turns.push(startedAt ?? start)
        startedAt = payload?.type === 'task_started' ? start : null
        if (payload?.type !== 'thread_rolled_back' || payload.num_turns < 1) continue
        addRange(rewound, [turns.splice(-payload.num_turns)[0] ?? start, end])
      }
    }
    return rewound
  },

  finish(draft, { isInTurn, resultDueAt }) {
    draft.notes.resultDueAt = isInTurn ? resultDueAt : null
  },

  read(line: Envelope, draft, state) {
    const payload = payloadSchema.safeParse(line.payload).data
    draft.at = timeOf(line.timestamp)
    switch (payload?.type) {
      case 'message':
        if (payload.role === 'assistant') draft.say('agent', payload.content.join('').replace(MEMORY_CITATION, ''))
        // In a turn, an event has what the user said and nothing else. Turns carried from another home have no events.
        else if (payload.role === 'user' && !state.isInTurn)
          prompt(payload.content.filter((text) => !INJECTED.test(text)).join('\n'), draft, state)
        return
      case 'user_message':
        return prompt(payload.message, draft, state)
      case 'item_completed': {
        const { item } = payload
        if (item.type === 'UserMessage') return prompt(item.content.join('\n'), draft, state)
        return call(item.id, item.type === 'FileChange' ? item : item.command, draft, state)
      }
      case 'function_call': {
        if (payload.name === 'request_user_input')
          state.awaited = [...state.awaited, { id: payload.call_id, ...parseJson(payload.arguments, questionsSchema) }]
        const given = SHELL_TOOLS.has(payload.name) ? parseJson(payload.arguments, argumentsSchema) : undefined
        if (payload.name === 'exec_command') expectResult(given?.yield_time_ms ?? YIELD_MS, draft, state)
        return call(payload.call_id, given?.cmd ?? given?.command ?? given?.input, draft, state)
      }
      case 'custom_tool_call':
        if (payload.name === 'apply_patch') expectResult(0, draft, state)
        return call(payload.call_id, payload.name === 'apply_patch' ? payload.input : undefined, draft, state)
      case 'function_call_output':
      case 'custom_tool_call_output':
        return readOutput(payload.call_id, payload.output, draft, state)
      case 'local_shell_call':
        return call(payload.call_id ?? '', payload.action.command, draft, state)
      case 'patch_apply_end':
        return call(payload.call_id, payload, draft, state)
      case 'task_started':
        Object.assign(state, { isInTurn: true, prompt: null, awaited: [], resultDueAt: null })
        return draft.startTurn()
      case 'task_complete': {
        state.isInTurn = false
        if (!payload.error) return draft.endTurn({ outcome: 'done' })
        const isUsageLimit = payload.error.codex_error_info === 'usage_limit_exceeded'
        return draft.endTurn({ outcome: 'failed', error: payload.error.message, isUsageLimit })
      }
      case 'turn_aborted':
        state.isInTurn = false
        return draft.endTurn({ outcome: 'interrupted' })
    }
  },
}

function expectResult(withinMs: number, { at }: Draft, state: CodexLineState): void {
  state.resultDueAt = at && at + withinMs
}

function prompt(text: string, draft: Draft, state: CodexLineState): void {
  const digest = state.isInTurn ? null : createHash('sha1').update(text.trim()).digest('base64url')
  const isRepeat = digest !== null && digest === state.prompt
  state.prompt = isRepeat ? null : digest
  if (!isRepeat) draft.say('user', text.split(AFTER_EDITOR_CONTEXT).at(-1) ?? text)
}

/** A call is written when the model makes it, and again when it ends. One made by the user or by a script only ends. */
function call(
  id: string,
  what: z.infer<typeof command> | { changes: object } | undefined,
  draft: Draft,
  state: CodexLineState,
): void {
  if (what === undefined || (id && state.calls.includes(id))) return
  state.calls = [...state.calls.slice(1 - REMEMBERED_CALLS), id]
  if (typeof what === 'object' && 'changes' in what) return draft.edit(Object.keys(what.changes))
  const words = [what].flat()
  const text = words.length === 3 && /^-(l?c|Command)$/.test(words[1] ?? '') ? (words[2] ?? '') : words.join(' ')
  if (!text.includes('*** Begin Patch')) return draft.say('command', text)
  const paths = patchedFiles(text)
  draft.edit(paths)
  state.awaited = [...state.awaited.slice(1 - REMEMBERED_CALLS), { id, paths }]
}

function readOutput(id: string, text: string, draft: Draft, state: CodexLineState): void {
  const { paths, questions = [] } = state.awaited.find((one) => one.id === id) ?? {}
  state.awaited = state.awaited.filter((one) => one.id !== id)
  if (paths && ABORTED.test(text)) draft.decline(paths.join(', '))
  for (const { id: key, question } of questions) {
    const answers = parseJson(text, answersSchema)?.answers[key]?.answers ?? []
    draft.answer(
      question,
      answers.map((answer) => answer.replace(/^user_note: /, '')),
    )
  }
}
