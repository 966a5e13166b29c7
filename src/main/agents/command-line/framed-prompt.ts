import { hasKeyHint } from '../../panes/dialogs.ts'
import type { VisibleScreen } from '../../panes/screen/visible-screen.ts'

const RULE = /^[╭╰]?[─▀▄]{3}/
const PROMPT_MARK = /^[\s│]*[❯>!*](\s|$)/
const NUMBERED_CHOICE = /^\W*\d+\. /

/** Whether the last frame on the screen holds a prompt. Claude Code and Gemini CLI draw theirs between two rules. */
export function showsFramedPrompt({ rows }: VisibleScreen): boolean {
  const bottom = rows.findLastIndex((row) => RULE.test(row))
  const top = rows.findLastIndex((row, at) => at < bottom && RULE.test(row))
  const below = rows.slice(bottom + 1)
  if (bottom < 0 || hasKeyHint(below)) return false
  // In a low pane, Claude Code leaves the lower rule out.
  if (below[0]?.startsWith('❯')) return !NUMBERED_CHOICE.test(below[0])
  return top >= 0 && PROMPT_MARK.test(rows[top + 1] ?? '')
}
