// Claude Code notes each running process's conversation in `sessions/PID.json`, and keeps it in `projects/NAME/ID.jsonl`.
import { access, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod'
import { requireAnswer } from '../../hosts/answering.ts'
import { readEnd, readJson } from '../command-line/agent-files.ts'
import { type ConversationUpdate, type RunningAgent, UUID } from '../command-line/dialect.ts'

/** A quick answer can be written before Tender has heard that the turn began. */
const SIGNAL_DELAY_MS = 1000

const noteSchema = z.object({
  sessionId: z.string().regex(UUID),
  kind: z.literal('interactive'),
  startedAt: z.number(),
})

const lineSchema = z.object({
  type: z.enum(['user', 'assistant']),
  timestamp: z.string(),
  message: z.object({ content: z.string().or(z.array(z.object({ text: z.string().optional() }))) }),
})

/** Follows the conversation through `/clear` and `/resume`, and finds a finished turn's answer. */
export function claudeFileReader(): (running: RunningAgent) => Promise<ConversationUpdate> {
  let note: string | undefined
  const transcripts = new Map<string, string | undefined>()
  return async (running) => {
    const { host, env, status, turnBegan } = running
    const folder = host.outsidePath(env.CLAUDE_CONFIG_DIR || host.path.join(await host.userHome(), '.claude'))
    await requireAnswer(folder)
    note ??= await findNote(folder, running)
    const conversation = (note && (await readJson(note, noteSchema))?.sessionId) || running.conversation
    if (!conversation) return {}
    const transcript = transcripts.get(conversation) ?? (await findTranscript(folder, conversation))
    transcripts.set(conversation, transcript)
    const message = transcript && status.state === 'done' ? await answerIn(transcript, turnBegan) : undefined
    const firstPrompt = transcript ? await firstPromptIn(transcript) : null
    return { conversation, isSaved: transcript !== undefined, firstPrompt, message }
  }
}

/** The note of the Claude Code among the pane's processes. An older note is of another process that had the same PID. */
async function findNote(folder: string, { process }: RunningAgent): Promise<string | undefined> {
  for (const { pid } of (await process.child.survey()).owned) {
    const path = join(folder, 'sessions', `${pid}.json`)
    const note = await readJson(path, noteSchema)
    if (note && note.startedAt >= process.startedAt) return path
  }
  return undefined
}

async function findTranscript(folder: string, conversation: string): Promise<string | undefined> {
  const projects = await readdir(join(folder, 'projects')).catch(() => [])
  const paths = projects.map((project) => join(folder, 'projects', project, `${conversation}.jsonl`))
  return Promise.any(paths.map((path) => access(path).then(() => path))).catch(() => undefined)
}

/** Claude Code gives no title to a short conversation. It stores its own notes as the user's, inside tags. */
async function firstPromptIn(transcript: string): Promise<string | null> {
  const lines = await readEnd(transcript, 'first', lineSchema)
  const texts = lines.flatMap(({ type, message: { content } }) =>
    type === 'user' && typeof content === 'string' ? content : [],
  )
  return texts.find((text) => !text.startsWith('<')) ?? null
}

async function answerIn(transcript: string, since: number): Promise<string | undefined> {
  const last = (await readEnd(transcript, 'last', lineSchema)).at(-1)
  if (last?.type !== 'assistant' || Date.parse(last.timestamp) < since - SIGNAL_DELAY_MS) return undefined
  const { content } = last.message
  return typeof content === 'string' ? content : content.findLast(({ text }) => text)?.text
}
