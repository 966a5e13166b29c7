// Finds the conversation of a Codex whose title does not name it, as when it was typed into a shell. Its open files would
// not tell: the shared daemon holds those of every Codex on the home.
import { CODEX_AGENT } from '../../../shared/codex/panes.ts'
import type { ConversationState } from '../../../shared/conversations.ts'
import { type CodexRun, TURN_SLACK_MS } from './open-conversation.ts'

/** Only the latest are read. More than this do not begin a turn within seconds. */
const MOST_CANDIDATES = 20

/** Of a prompt's start and an answer's end. Markup and line breaks are drawn differently, so only letters and digits count. */
const COMPARED_CHARACTERS = 24

/** Until then the right file may be yet to come, so a conversation of another folder is not believed. */
const WRITTEN_WITHIN_MS = 2000

/** What a pane knows of a turn. */
export interface TurnSigns {
  /** When it was signalled. */
  at: number
  /** What the screen has shown since. */
  screens: string[]
  /** The folder that Codex was started in, if that is known. */
  folder: string | null
  isOver: boolean
}

/** The conversation in which a turn began at that time, with words that are on the screen. */
export async function findByTurn(run: CodexRun, signs: TurnSigns): Promise<ConversationState | null> {
  const { account, conversations } = run
  const earliest = Math.max(run.startedAt, signs.at - TURN_SLACK_MS)
  // Some file systems round a file's time down by seconds.
  const changed = await conversations.changedSince(CODEX_AGENT, account, earliest - TURN_SLACK_MS)
  const states = await Promise.all(
    changed
      .slice(0, MOST_CANDIDATES)
      .map(({ id }) => conversations.stateOf({ agent: CODEX_AGENT, account, id }).catch(() => null)),
  )
  const shown = lettersOf(signs.screens.join(''))
  const candidates = states.flatMap((state) => {
    const startedAt = state?.turn?.startedAt ?? 0
    if (!state || state.parentId !== null || startedAt < earliest) return []
    const texts = [
      lettersOf(state.lastPrompt ?? '').slice(0, COMPARED_CHARACTERS),
      lettersOf(state.lastMessage ?? '').slice(-COMPARED_CHARACTERS),
    ]
    const matches = texts.filter((text) => text !== '' && shown.includes(text)).length
    const isElsewhere = signs.folder !== null && state.folder !== signs.folder
    if (matches === 0 || (isElsewhere && !signs.isOver && Date.now() - signs.at < WRITTEN_WITHIN_MS)) return []
    return { state, isElsewhere, matches, distance: Math.abs(startedAt - signs.at) }
  })
  candidates.sort(
    (a, b) => Number(a.isElsewhere) - Number(b.isElsewhere) || b.matches - a.matches || a.distance - b.distance,
  )
  return candidates[0]?.state ?? null
}

function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, '')
}
