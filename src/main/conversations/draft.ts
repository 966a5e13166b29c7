// Collects what a reader finds into batches, and works out the facts that follow from the entries.
import type { ConversationFacts, Entry, TurnOutcome } from '../../shared/conversations.ts'
import { oneLine } from '../../shared/one-line.ts'
import { plainPath } from '../../shared/paths.ts'
import { inlineCode } from './markdown.ts'
import type { Batch } from './reader.ts'

/** More than any model's answer. What is cut is the end of a pasted log. */
const LONGEST_TEXT = 1_000_000
const LONGEST_TITLE = 100
const LONGEST_ACTION = 300

const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm

/** The facts, with the three things that a title can come from. */
export interface Notes extends Omit<ConversationFacts, 'title'> {
  /** The user's own. */
  name: string | null
  /** The agent's. */
  topic: string | null
  firstPrompt: string | null
}

export const NO_NOTES: Notes = {
  name: null,
  topic: null,
  firstPrompt: null,
  folder: null,
  branch: null,
  startedAt: null,
  updatedAt: null,
  parentId: null,
  continuedIn: null,
  resultDueAt: null,
}

export class Draft {
  readonly notes: Notes
  /** The time of the entries that are added next. */
  at: number | null = null
  readonly #entries: Entry[] = []
  #isRestart: boolean

  constructor(notes: Notes, isRestart: boolean) {
    this.notes = { ...notes }
    this.#isRestart = isRestart
  }

  /** Adds nothing for a blank text. */
  say(kind: 'user' | 'agent' | 'command', given: string): void {
    const text = given.trim().slice(0, LONGEST_TEXT)
    if (!text) return
    if (kind === 'user') this.notes.firstPrompt ??= titleFrom(text)
    this.#add({ kind, text, at: this.at })
  }

  edit(paths: string[]): void {
    if (paths.length > 0) this.#add({ kind: 'edit', paths, at: this.at })
  }

  /** What the user said to an approval or a question. */
  reply(given: string): void {
    const text = given.trim().slice(0, LONGEST_TEXT)
    if (text) this.#add({ kind: 'user', text, isReply: true, at: this.at })
  }

  /** An action is an entry from the moment that it is asked for, so this takes it back. `action` is its command or paths. */
  decline(action = '', reason = ''): void {
    this.reply(`${action && `_Declined, so not done:_ ${inlineCode(actionName(action))}`}\n\n${reason}`)
  }

  answer(question: string, answers: string[]): void {
    if (answers.length > 0) this.reply(`> ${oneLine(question)}\n\n${answers.join(', ')}`)
  }

  startTurn(): void {
    this.#entries.push({ kind: 'turn-started', at: this.at })
  }

  endTurn(outcome: TurnOutcome): void {
    this.#entries.push({ kind: 'turn-ended', ...outcome, at: this.at })
  }

  takeEntries(): Entry[] {
    return this.#entries.splice(0)
  }

  /** Hands over the entries that have been added since the last batch. */
  batch(cursor: object, listed: { name: string | null; modifiedAt: number }): Batch {
    const { name, topic, firstPrompt, updatedAt, folder, ...facts } = this.notes
    const title = [listed.name, name, topic, firstPrompt].map((text) => titleFrom(text ?? '')).find(Boolean) ?? null
    const batch = {
      isRestart: this.#isRestart,
      entries: this.takeEntries(),
      facts: {
        ...facts,
        title,
        folder: folder && plainPath(folder),
        updatedAt: updatedAt === 0 ? listed.modifiedAt : updatedAt,
      },
      cursor: JSON.stringify({ ...cursor, notes: this.notes }),
    }
    this.#isRestart = false
    return batch
  }

  #add(entry: Entry): void {
    this.#entries.push(entry)
    this.notes.continuedIn = null
    this.notes.startedAt ??= this.at
    // Zero says that something was said, at no known time.
    this.notes.updatedAt = Math.max(this.notes.updatedAt ?? 0, this.at ?? 0)
  }
}

/** The files of an edit in the format of OpenAI's `apply_patch`. */
export function patchedFiles(text: string): string[] {
  return [...text.matchAll(PATCHED_FILE)].map(([, path = '']) => path.trim())
}

/** Null for anything but a date. */
export function timeOf(text: unknown): number | null {
  return (typeof text === 'string' && Date.parse(text)) || null
}

/** Undefined for a cursor of another version, which the reader then does without. */
export function parseCursor<T extends { version: number }>(
  cursor: string | null | undefined,
  version: number,
): (T & { notes: Notes }) | undefined {
  try {
    const parsed = JSON.parse(cursor ?? '') as T & { notes: Notes }
    return parsed.version === version ? parsed : undefined
  } catch {
    return undefined
  }
}

/** Enough of a command or of some paths to tell which action is meant. */
export function actionName(text: string): string {
  return titleFrom(text, LONGEST_ACTION)
}

function titleFrom(text: string, longest = LONGEST_TITLE): string {
  const characters = Array.from(oneLine(text))
  return characters.length > longest ? `${characters.slice(0, longest - 1).join('')}…` : characters.join('')
}
