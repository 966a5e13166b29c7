// Gemini CLI keeps a conversation in `tmp/PROJECT/chats/session-TIME-ID.jsonl`, with the first 8 characters of its id.
import { readdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod'
import { requireAnswer } from '../../hosts/answering.ts'
import { readEnd, readJson } from '../command-line/agent-files.ts'
import type { ConversationUpdate, RunningAgent } from '../command-line/dialect.ts'

/** A prompt is written a moment before the title says that the turn has begun. */
const SIGNAL_DELAY_MS = 1000

/** How the screen shows a prompt that has been sent. The input line has more spaces after its mark. */
const SHOWN_PROMPT = /^ ?> (\S.*)/gm

const projectsSchema = z.object({ projects: z.record(z.string(), z.string()) })

const lineSchema = z.object({
  sessionId: z.string().optional(),
  type: z.string().optional(),
  content: z
    .string()
    .or(z.array(z.object({ text: z.string().optional() })))
    .default(''),
  toolCalls: z.array(z.object({ displayName: z.string(), args: z.record(z.string(), z.unknown()) })).optional(),
})

type Line = z.infer<typeof lineSchema>

interface Chat {
  path: string
  changedAt: number
}

/** Finds the conversation, its first prompt as a title, and the request or the answer that it ends with. */
export async function readGeminiChats(running: RunningAgent): Promise<ConversationUpdate> {
  const chats = await chatsOfProject(running)
  const own = chats.findLast(({ path }) => path.endsWith(`-${running.conversation?.slice(0, 8)}.jsonl`))
  const chat = (await switchedTo(chats, own, running)) ?? own
  if (!chat) return {}
  const [first, last] = await Promise.all([
    readEnd(chat.path, 'first', lineSchema),
    readEnd(chat.path, 'last', lineSchema),
  ])
  const firstPrompt = promptsIn(first)[0] ?? null
  const message = messageOf(
    last.findLast(({ type }) => type),
    running,
  )
  return { conversation: first[0]?.sessionId, isSaved: firstPrompt !== null, firstPrompt, message }
}

async function chatsOfProject({ host, env, cwd }: RunningAgent): Promise<Chat[]> {
  const home = host.outsidePath(host.path.join(env.GEMINI_CLI_HOME || (await host.userHome()), '.gemini'))
  await requireAnswer(home)
  const { projects = {} } = (await readJson(join(home, 'projects.json'), projectsSchema)) ?? {}
  const real = await host.realPath(cwd).catch(() => cwd)
  // On Windows it writes a project's path in small letters.
  const project = projects[real] ?? projects[real.toLowerCase()]
  if (!project) return []
  const folder = join(home, 'tmp', project, 'chats')
  const names = (await readdir(folder).catch((): string[] => [])).filter((name) => name.endsWith('.jsonl')).sort()
  const changedAt = (path: string): Promise<number> =>
    stat(path).then(
      ({ mtimeMs }) => mtimeMs,
      () => 0,
    )
  return Promise.all(
    names.map((name) => join(folder, name)).map(async (path) => ({ path, changedAt: await changedAt(path) })),
  )
}

/**
 * The conversation that the user has gone to with `/clear` or `/resume`, of which Gemini CLI gives no sign. A turn that
 * has left the known file alone went into the one file that it changed and whose last prompt is the last on this screen.
 */
async function switchedTo(chats: Chat[], own: Chat | undefined, running: RunningAgent): Promise<Chat | undefined> {
  const { status, screen, turnBegan } = running
  const isRecent = ({ changedAt }: Chat): boolean => changedAt >= turnBegan - SIGNAL_DELAY_MS
  if ((status.state !== 'done' && status.state !== 'needs-you') || (own && own.changedAt >= turnBegan)) return undefined
  const squeezed = (text: string): string => text.replace(/\s/g, '')
  const shown = squeezed([...(await screen.read()).matchAll(SHOWN_PROMPT)].at(-1)?.[1] ?? '')
  const matches: Chat[] = []
  for (const chat of chats.filter(isRecent)) {
    const prompt = promptsIn(await readEnd(chat.path, 'last', lineSchema)).at(-1)
    if (prompt && shown && squeezed(prompt).startsWith(shown)) matches.push(chat)
  }
  return matches.length === 1 ? matches[0] : undefined
}

/** Gemini CLI begins each conversation with a message of its own, and stores a tool's result as the user's. */
function promptsIn(lines: Line[]): string[] {
  const texts = lines.flatMap((line) => (line.type === 'user' ? textOf(line) : []))
  return texts.filter((text) => text !== '' && !text.startsWith('<session_context>'))
}

function messageOf(line: Line | undefined, { status }: RunningAgent): string | undefined {
  if (!line || line.type === 'user') return undefined
  if (status.state === 'done') return textOf(line)
  const call = status.state === 'needs-you' ? line.toolCalls?.at(-1) : undefined
  const subject = [call?.args.command, call?.args.file_path].find((value) => typeof value === 'string')
  return call && `Allow ${call.displayName}${subject ? `: ${subject}` : '?'}`
}

function textOf({ content }: Line): string {
  return typeof content === 'string' ? content : content.map(({ text = '' }) => text).join('')
}
