// What the lines of Claude Code's conversation files mean. docs/dev/conversations.md lists their forms.
import * as z from 'zod'
import { actionName, type Draft, timeOf } from '../../conversations/draft.ts'
import type { LineFormat } from '../../conversations/json-log.ts'
import { findRewound, isSpeech, type Node, parentOf } from './claude-branches.ts'

/** Enough for the results of tools that ran side by side. A parent that is older costs a search for a rewind. */
const REMEMBERED_LINES = 32

/** What Claude Code writes in the user's name: a command's wrapper and output, and the end of a background task. */
const INJECTED = /^\s*<(local-command-\w+|command-\w+|bash-\w+|task-notification)>/

/** What it adds to the user's own words: its notes, an editor's state and a hook's output. */
const ADDED = /<(system-reminder|ide_\w+|user-prompt-submit-hook)>[^]*?<\/\1>/g
const INTERRUPTED = '[Request interrupted by user'
const UNUSED_LINE = /^\{"type":"(api-request|file-history-|queue-operation|call-started)/

const input = z.object({
  command: z.string().optional(),
  file_path: z.string().optional(),
  notebook_path: z.string().optional(),
})
const block = z.object({
  type: z.string(),
  text: z.string().optional(),
  id: z.string().optional(),
  tool_use_id: z.string().optional(),
  name: z.string().optional(),
  input: input.optional().catch(undefined),
})
const content = z.array(block).or(z.string().transform((text): z.infer<typeof block>[] => [{ type: 'text', text }]))
const origin = z.object({ kind: z.string() }).nullish()

const lineSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('user'), message: z.object({ content }), origin }),
  z.object({
    type: z.literal('assistant'),
    message: z.object({
      id: z.string().nullish(),
      model: z.string().nullish(),
      stop_reason: z.string().nullish(),
      content,
    }),
    isApiErrorMessage: z.boolean().nullish(),
    error: z.unknown().optional(),
  }),
  z.object({ type: z.literal('system'), subtype: z.string() }),
  z.object({
    type: z.literal('attachment'),
    // A prompt that was typed during a turn.
    attachment: z.object({
      type: z.literal('queued_command'),
      commandMode: z.literal('prompt').optional(),
      prompt: content,
      origin,
    }),
  }),
])

/** A tool's result, for what the user did at its approval or its question. */
const resultSchema = z.object({
  message: z.object({ content }),
  toolDenialKind: z.string().nullish(),
  userFeedback: z.string().nullish(),
  permissionDecision: z.object({ source: z.string() }).optional().catch(undefined),
  toolUseResult: z
    .object({ questions: z.array(z.unknown()), answers: z.record(z.string(), z.string()) })
    .optional()
    .catch(undefined),
})

type Blocks = z.infer<typeof content>

export interface ClaudeLineState {
  isSubAgent: boolean
  isInTurn: boolean
  /** The id of the model's latest message, of which each block has a line. */
  message: string | null
  /** The beginnings of the ids of the lines since the last prompt. */
  recent: string[]
  /** One of those lines does not follow from the one before it. */
  hasBranched: boolean
  /** The latest commands and edits that have no result yet. */
  awaited: { id: string; action: string }[]
}

export const CLAUDE_LINES: LineFormat<ClaudeLineState> = {
  initialState: () => ({
    isSubAgent: false,
    isInTurn: false,
    message: null,
    recent: [],
    hasBranched: false,
    awaited: [],
  }),

  skips: (head) => UNUSED_LINE.test(head),

  note(line: Record<string, unknown>, notes) {
    const text = (key: string): string | null => (typeof line[key] === 'string' && line[key]) || null
    if (line.type === 'custom-title') notes.name = text('customTitle')
    if (line.type === 'continued-in') notes.continuedIn = text('continuedInSessionId')
    notes.topic = text('aiTitle') ?? notes.topic
    // A later `cwd` is only where a command has gone.
    notes.folder ??= text('cwd')
    if (text('gitBranch') !== 'HEAD') notes.branch = text('gitBranch') ?? notes.branch
  },

  mayRewind: (line: Node, state) => !state.isSubAgent && isSpeech(line) && (state.hasBranched || branches(line, state)),

  findRewound,

  read(line: Node & Record<string, unknown>, draft, state) {
    if (typeof line.uuid !== 'string' || (line.isSidechain === true && !state.isSubAgent)) return
    if (state.isSubAgent && typeof line.sessionId === 'string') draft.notes.parentId ??= line.sessionId
    state.hasBranched = !isSpeech(line) && (state.hasBranched || branches(line, state))
    const isPrompt = line.type === 'user' && isSpeech(line)
    state.recent = [...(isPrompt ? [] : state.recent.slice(1 - REMEMBERED_LINES)), line.uuid.slice(0, 8)]
    if (line.isMeta || line.isCompactSummary) return

    draft.at = timeOf(line.timestamp)
    if (line.type === 'user' && !isPrompt) return readResult(line, draft, state)
    const parsed = lineSchema.safeParse(line).data
    if (parsed?.type === 'user' && isHuman(parsed)) readPrompt(parsed.message.content, draft, state)
    if (parsed?.type === 'attachment' && isHuman(parsed.attachment))
      draft.say('user', usersWordsIn(parsed.attachment.prompt))
    if (parsed?.type === 'assistant') readAnswer(parsed, draft, state)
    if (parsed?.type === 'system' && parsed.subtype === 'turn_duration') endTurn({ outcome: 'done' }, draft, state)
  },
}

function branches(line: Node, { recent }: ClaudeLineState): boolean {
  return recent.length > 0 && !recent.includes(parentOf(line)?.slice(0, 8) ?? '')
}

function isHuman(line: { origin?: z.infer<typeof origin> }): boolean {
  return (line.origin?.kind ?? 'human') === 'human'
}

function textOf(blocks: Blocks): string {
  return blocks.flatMap(({ type, text }) => (type === 'text' ? (text ?? []) : [])).join('\n')
}

function usersWordsIn(blocks: Blocks): string {
  return textOf(blocks.filter(({ text = '' }) => !INJECTED.test(text))).replace(ADDED, '')
}

function readPrompt(blocks: Blocks, draft: Draft, state: ClaudeLineState): void {
  const text = textOf(blocks)
  if (text.startsWith(INTERRUPTED)) return endTurn({ outcome: 'interrupted' }, draft, state)
  const inTag = (tag: string): string => new RegExp(`<${tag}>([^]*?)</${tag}>`).exec(text)?.[1] ?? ''
  if (text.startsWith('<bash-input>')) return draft.say('command', inTag('bash-input'))
  // A command that goes to the model, such as a skill, begins with this tag. One of Claude Code's own begins with its name.
  const isSkill = text.startsWith('<command-message>')
  const said = isSkill ? `${inTag('command-name')} ${inTag('command-args')}` : usersWordsIn(blocks)
  if (!said.trim()) return
  state.isInTurn = true
  draft.startTurn()
  draft.say('user', said)
}

function readAnswer(
  line: z.infer<typeof lineSchema> & { type: 'assistant' },
  draft: Draft,
  state: ClaudeLineState,
): void {
  const { id = null, model, content: blocks, stop_reason: stopReason } = line.message
  if (model === '<synthetic>' && !line.isApiErrorMessage) return
  // A hook, or a background task that has ended, starts a turn with no prompt.
  if (!state.isInTurn && (id === null || id !== state.message)) {
    state.isInTurn = true
    draft.startTurn()
  }
  state.message = id
  const text = textOf(blocks)
  if (line.isApiErrorMessage)
    return endTurn({ outcome: 'failed', error: text, isUsageLimit: line.error === 'rate_limit' }, draft, state)
  draft.say('agent', text)
  for (const { id: call = '', name = '', input: given } of blocks) {
    const command = /^(Bash|PowerShell)$/.test(name) && given?.command
    const path = /^(Write|\w*Edit)$/.test(name) && (given?.file_path ?? given?.notebook_path)
    if (command) draft.say('command', command)
    if (path) draft.edit([path])
    const action = command || path
    if (action) state.awaited = [...state.awaited.slice(1 - REMEMBERED_LINES), { id: call, action: actionName(action) }]
  }
  if (text && /^(end_turn|stop_sequence|refusal)$/.test(stopReason ?? '')) endTurn({ outcome: 'done' }, draft, state)
}

function readResult(line: unknown, draft: Draft, state: ClaudeLineState): void {
  const result = resultSchema.safeParse(line).data
  if (!result) return
  const blocks = result.message.content
  const call = state.awaited.find(({ id }) => blocks.some(({ tool_use_id }) => tool_use_id === id))
  state.awaited = state.awaited.filter((other) => other !== call)
  if (result.toolDenialKind) draft.decline(call?.action, result.userFeedback ?? '')
  // A note that was typed with a Yes is beside the result.
  else if (result.permissionDecision?.source.startsWith('user')) draft.reply(usersWordsIn(blocks))
  for (const [question, answer] of Object.entries(result.toolUseResult?.answers ?? {})) draft.answer(question, [answer])
}

function endTurn(outcome: Parameters<Draft['endTurn']>[0], draft: Draft, state: ClaudeLineState): void {
  if (state.isInTurn) draft.endTurn(outcome)
  state.isInTurn = false
}
