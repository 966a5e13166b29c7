// Tells whether an agent is at a dialog, where a paste is ignored and Enter picks whatever is selected. Agents report
// approvals, but not their menus, and some not their trust question, so the screen is read as well.
import { oneLine } from '../../shared/one-line.ts'
import type { PaneParts } from './pane-parts.ts'
import type { PromptBox } from './program.ts'
import type { VisibleScreen } from './screen/visible-screen.ts'
import { isSuspended } from './shell-jobs.ts'

/** A dialog stands at the end of what is shown. Further up, the same words may be part of a conversation. */
const DIALOG_ROWS = 12

const SELECTED_CHOICE = /^[\s│]*[›❯●▶>] \d+\. \S/
const NEXT_CHOICE = /^[\s│]*\d+\. \S/
const KEY_HINT =
  /\b(enter (to )?(confirm|continue|select|submit|save|resume)|esc (to )?(cancel|close|exit|(go )?back))\b(?!, \d)|↑\/↓/i
/** A title with the key that closes it at its far end. */
export const DIALOG_TITLE = /\S {3,}esc( {2}|$)/
const YES_OR_NO = /([[(]y(es)?\/no?[\])]|\(Y\)es\/\(N\)o.*)[\s:?]*$/i

/** It ends a word, unlike that of "? for shortcuts". */
const QUESTION_MARK = /\S\?(\s|$)/

/** The first row of a prompt. The rows after it are indented further, and so are the hints below it. */
const PROMPT_ROW = /^(│ | )?[›»❯>!*](\s|$)/
/** A row of a prompt that is drawn with a bar at its left, and no mark. */
const BARRED_ROW = /^\s*┃/
/** The line that is drawn under a prompt. */
const PROMPT_END = /^\s*[─╰╹▀▄]/
const COMMAND_ROW = /^[\s│]*(!|[›»❯>*]\s+[!/])/
/** In a prompt with a bar: the label of its shell mode, or a slash. */
const BARRED_COMMAND_ROW = /^\s*┃\s+(Shell(\s{2}|$)|\/\w*\s*$)/

/** Agents show a long paste as a label. */
const PASTE_LABEL = /\[pasted/i

/** How much of the end of a text is looked for. Its start may have scrolled out of a small prompt. */
const TEXT_END_CHARACTERS = 16

/** So many characters in a row, both typed and shown, are no coincidence. */
const DRAFT_CHARACTERS = 12

/** The words of a notification that asks for consent, and not for the next prompt. */
const ASKS_CONSENT = /\b(approv|permission|allow|trust|wants to)/i

/** An agent that is a script has the name of what runs it. Node 24 calls itself MainThread. */
const SCRIPT_RUNNER = /^(node|bun|MainThread)/i

export type InputState =
  /** Words and Enter reach the agent's prompt, or a program that is no agent. */
  | { kind: 'open'; screen: VisibleScreen }
  | { kind: 'dialog'; screen: VisibleScreen; question: string | null }
  /** A known agent shows neither its prompt nor a sign of a dialog. It may be loading, or a version that looks different. */
  | { kind: 'unrecognised'; screen: VisibleScreen }

/** The prompt box of the agent that has the pane's terminal, if that is one whose screen Tender knows. */
export async function promptBoxOf({ host, process, program, watchers }: PaneParts): Promise<PromptBox | null> {
  const agentId = watchers.find(({ guest }) => guest)?.guest?.agentId ?? program.agentId
  const boxes = watchers.flatMap(({ promptBox }) => promptBox ?? [])
  const known = boxes.find((box) => box.agentId === agentId)
  if (known || !process || process.shellHasTerminal) return known ?? null
  // One that was typed into a shell may not have signalled anything yet.
  const { owned } = await process.child.survey()
  for (const { name, pid } of owned) {
    const box = boxes.find(({ agentId }) => name.startsWith(agentId))
    if (box && !(await isSuspended(host, pid))) return box
  }
  if (owned.some(({ name }) => SCRIPT_RUNNER.test(name)))
    for (const box of boxes) if (await box.isRunBy?.(process)) return box
  return null
}

/** The status is read in the step in which this resolves, after all output so far has been parsed. */
export async function inputStateOf(pane: PaneParts, box: PromptBox | null): Promise<InputState> {
  const isAtShellPrompt = pane.process?.isShell && (await pane.process.foregroundJob()) === null
  const screen = await pane.screen.visible()
  // An agent that was killed has left its status and its screen behind.
  if (isAtShellPrompt) return { kind: 'open', screen }
  const { state, message, exact } = pane.status.onScreen
  const dialog = { kind: 'dialog', screen, question: state === 'needs-you' ? message : null } as const
  const asksConsent = state === 'needs-you' && ASKS_CONSENT.test(message ?? '')
  if (pane.status.isBlocked || (asksConsent && pane.status.isJustNotified)) return dialog
  // A request that was only guessed outlasts an Escape, so the prompt counts for more.
  if (box?.isShown(screen)) return { kind: 'open', screen }
  if (asksConsent) return dialog
  const isAgent = box !== null || exact || pane.view.agentId !== null
  if (isAgent && showsDialog(screen)) return dialog
  return { kind: box ? 'unrecognised' : 'open', screen }
}

/** Whether an agent's prompt holds the start of a shell command or a slash command. */
export function hasCommandTyped({ rows, cursorRow }: VisibleScreen): boolean {
  if (cursorRow !== null && rows.slice(cursorRow).some((row) => BARRED_COMMAND_ROW.test(row))) return true
  return COMMAND_ROW.test(rows.findLast((row) => PROMPT_ROW.test(row)) ?? '')
}

/** Whether an agent would run a text as a shell command or a slash command. A path with a folder in it is neither. */
export function isCommand(text: string): boolean {
  return /^\s*(!|\/[^\s/]*(\s|$))/.test(text)
}

/** The first words in an agent's prompt, or its placeholder. What stands further off is a hint or a sidebar. */
function wordsAtPrompt({ rows, cursorRow }: VisibleScreen): string {
  const isBarred = cursorRow !== null && BARRED_ROW.test(rows[cursorRow] ?? '')
  const first = isBarred
    ? rows.slice(0, cursorRow).findLastIndex((row) => !BARRED_ROW.test(row)) + 1
    : rows.findLastIndex((row) => PROMPT_ROW.test(row))
  // Beside a bar, the model's name follows after an empty row, and may take several.
  const below = first < 0 ? [] : rows.slice(first, isBarred ? cursorRow + 2 : undefined)
  const end = below.findIndex((row) => PROMPT_END.test(row))
  const inPrompt = end < 0 ? below : below.slice(0, end)
  const wordsIn = (row: string): string => row.replace(/^[\s│]*(┃ {0,2}|[›»❯>*]?\s*)/, '').split(/\s{3}/)[0] ?? ''
  return inPrompt.map(wordsIn).find((words) => withoutLayout(words) !== '') ?? ''
}

/** Whether a key has put words in an agent's prompt that were not typed, as ↑ does, or Escape at the start of a turn. */
export function hasWordsRecalled(screen: VisibleScreen, typed: string, placeholder?: RegExp): boolean {
  const words = wordsAtPrompt(screen)
  if (typed === '' || words === '') return false
  return placeholder ? !placeholder.test(words) : /[^›»❯>*]/.test(withoutLayout(screen.beforeCursor))
}

/** Whether an agent's prompt holds some of what was typed. The screen alone cannot tell that from a placeholder. */
export function hasWordsTyped(screen: VisibleScreen, typed: string): boolean {
  const words = wordsAtPrompt(screen)
  const keys: string[] = []
  for (const key of typed.replace(/\x1b(\[[\d;<?]*|O)?./gs, ''))
    if (key === '\x7f') keys.pop()
    else keys.push(key)
  const [shown, entered] = [withoutLayout(words), withoutLayout(keys.join(''))]
  if (shown === '' || entered === '') return false
  const starts = Array.from({ length: Math.max(1, shown.length - DRAFT_CHARACTERS + 1) }, (_, at) => at)
  return PASTE_LABEL.test(words) || starts.some((at) => entered.includes(shown.slice(at, at + DRAFT_CHARACTERS)))
}

function withoutLayout(line: string): string {
  return line.replace(/[\s\u2500-\u259f]/g, '')
}

/** Whether any of these rows tells which key confirms or leaves a dialog. */
export function hasKeyHint(rows: string[]): boolean {
  return rows.some((row) => KEY_HINT.test(row))
}

/** Whether a pasted text has appeared. That the screen has changed says nothing, since a spinner goes on over a menu. */
export function hasAppeared(text: string, before: VisibleScreen, after: VisibleScreen): boolean {
  const end = withoutLayout(text).slice(-TEXT_END_CHARACTERS)
  const countIn = ({ rows }: VisibleScreen): number => {
    const lines = rows.map(withoutLayout).filter(Boolean)
    return lines.filter((line, at) => PASTE_LABEL.test(line) || [...lines.slice(0, at), line].join('').endsWith(end))
      .length
  }
  return end !== '' && countIn(after) > countIn(before)
}

/** The end of the screen, where a dialog stands, as paragraphs without their frames. */
export function dialogTextOn({ rows }: VisibleScreen): string {
  const lines = rows.map((row) => row.replace(/[\u2500-\u259f]/g, ' ').trim())
  const first = lines.flatMap((line, at) => (line ? at : [])).at(-DIALOG_ROWS) ?? 0
  return lines
    .slice(first)
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim()
}

/** One line for what a screen asks: its last question, or else what stands above its choices, or else its last words. */
export function questionOn(screen: VisibleScreen): string {
  const paragraphs = dialogTextOn(screen).split('\n\n')
  const asking = paragraphs.findLast((text) => QUESTION_MARK.test(text))
  if (asking) return oneLine(YES_OR_NO.test(asking) ? asking : asking.slice(0, asking.search(QUESTION_MARK) + 2))
  const choices = paragraphs.findIndex((text) => text.split('\n').some((line) => SELECTED_CHOICE.test(line)))
  return oneLine(paragraphs[choices - 1] ?? paragraphs.at(-1) ?? '')
}

export function showsDialog({ rows }: VisibleScreen): boolean {
  const last = rows.filter((row) => row.trim() !== '').slice(-DIALOG_ROWS)
  const hasChoices = last.some((row) => SELECTED_CHOICE.test(row)) && last.some((row) => NEXT_CHOICE.test(row))
  return (
    hasChoices || rows.some((row) => DIALOG_TITLE.test(row)) || hasKeyHint(last) || YES_OR_NO.test(last.at(-1) ?? '')
  )
}
