// The two things that the checks read from a conversation's JSON lines.
import * as z from 'zod'
import { parseJson } from '../../storage/json-lines.ts'

/** As much as a picker's line can show. */
const WORDS_CHARACTERS = 100

/** What Codex sends in the user's name: the project's instructions, and notes in tags. */
export const INJECTED = /^\s*(# AGENTS\.md instructions|<([a-z]+_[a-z_]+|skill)[ >][^]*<\/\2>\s*$)/

const metadataSchema = z.object({
  type: z.literal('session_meta'),
  payload: z.object({
    id: z.string(),
    history_mode: z.string().nullish(),
    history_base: z.object({ thread_id: z.string().optional() }).nullish(),
  }),
})

const messageSchema = z.object({
  payload: z.object({
    role: z.string().optional(),
    message: z.string().optional(),
    content: z.array(z.object({ text: z.string().optional() })).optional(),
  }),
})

export interface Metadata {
  id: string | null
  baseId: string | null
  /** In the paginated format Codex passes over a line that is not UTF-8. In the older one it gives up on the file. */
  skipsBadText: boolean
}

/** Null if the file does not begin with its metadata. `isAll` says that `head` is the whole file. */
export function metadataIn(head: Buffer, isAll: boolean): Metadata | null {
  const start = head.findIndex((byte) => byte > 0x20)
  const end = head.indexOf('\n', start)
  // A first line that goes on past all that was read proves nothing.
  if (end < 0 && !isAll) return { id: null, baseId: null, skipsBadText: true }
  const payload = parseJson(head.toString('utf8', start, end < 0 ? undefined : end), metadataSchema)?.payload
  if (!payload) return null
  const skipsBadText = payload.history_mode === 'paginated'
  return { id: payload.id, baseId: payload.history_base?.thread_id ?? null, skipsBadText }
}

/** The start of the user's first message, empty if only the model spoke, and null if nobody did. */
export function firstWordsIn(head: Buffer): string | null {
  for (const [line] of head.toString().matchAll(/[^\n]+/g)) {
    if (!/"(user|assistant|user_message)"/.test(line)) continue
    const { role, message, content } = parseJson(line, messageSchema)?.payload ?? {}
    if (role === 'assistant') return ''
    const text = message ?? (role === 'user' ? content?.at(-1)?.text : undefined)
    if (text === undefined || INJECTED.test(text)) continue
    return Array.from(
      text
        .trim()
        .slice(0, 2 * WORDS_CHARACTERS)
        .replace(/\s+/g, ' '),
    )
      .slice(0, WORDS_CHARACTERS)
      .join('')
  }
  return null
}
