import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

export interface Conversation {
  id: string
  path: string
  /** The user's first message. */
  prompt: string
}

export interface HistoryOptions {
  count: number
  /** The least size of each file, reached with assistant messages. */
  bytesEach?: number
  /** The folder that the conversations took place in. */
  cwd: string
  /** The number of the first one, to add to an existing history. */
  first?: number
  archived?: boolean
}

const FIRST_STARTED_AT = Date.UTC(2025, 0, 1)
/** About 140 conversations to a day's folder. */
const INTERVAL_MS = 600_000
const FILLER = 'All work and no play. '.repeat(180)

/** Writes synthetic conversations into a Codex home, and returns them in the order in which Codex indexes them. */
export function writeConversations(home: string, options: HistoryOptions): Conversation[] {
  const { count, bytesEach = 0, cwd, first = 0, archived = false } = options
  return Array.from({ length: count }, (_, offset) => {
    const number = first + offset
    const timestamp = new Date(FIRST_STARTED_AT + number * INTERVAL_MS).toISOString()
    const id = `00000000-0000-4000-8000-${String(number).padStart(12, '0')}`
    const folder = archived ? ['archived_sessions'] : ['sessions', ...timestamp.slice(0, 10).split('-')]
    const path = join(home, ...folder, `rollout-${timestamp.slice(0, 19).replaceAll(':', '-')}-${id}.jsonl`)
    const conversation = { id, path, prompt: `Conversation ${number}` }
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, rollout(conversation, timestamp, cwd, bytesEach))
    return conversation
  })
}

function rollout({ id, prompt }: Conversation, timestamp: string, cwd: string, bytes: number): string {
  const line = (type: string, payload: object) => `${JSON.stringify({ timestamp, type, payload })}\n`
  const message = (role: string, type: string, text: string) =>
    line('response_item', { type: 'message', role, content: [{ type, text }] })
  const meta = { id, timestamp, cwd, originator: 'codex_cli_rs', cli_version: '0.146.0', source: 'cli' }
  const opening =
    line('session_meta', { ...meta, model_provider: 'stub' }) +
    message('user', 'input_text', prompt) +
    line('event_msg', { type: 'user_message', message: prompt })
  const reply = message('assistant', 'output_text', FILLER)
  return opening + reply.repeat(Math.max(0, Math.ceil((bytes - opening.length) / reply.length)))
}
