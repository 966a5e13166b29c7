import { hasKeyHint } from '../../panes/dialogs.ts'
import type { VisibleScreen } from '../../panes/screen/visible-screen.ts'

const RULE = /^[╭╰]?[─▀▄]{3}/
const PROMPT_MARK = /^[\s│]*[❯>!*](\s|$)/

/** Whether the last frame on the screen holds a prompt. Claude Code and Gemini CLI draw theirs between two rules. */
export function showsFramedPrompt({ rows }: VisibleScreen): boolean {
  const bottom = rows.findLastIndex((row) => RULE.test(row))
  const top = rows.findLastIndex((row, at) => at < bottom && RULE.test(row))
  return top >= 0 && PROMPT_MARK.test(rows[top + 1] ?? '') && !hasKeyHint(rows.slice(bottom + 1))
}
