import { CODEX_AGENT } from '../../../shared/codex/panes.ts'
import { hasKeyHint } from '../../panes/dialogs.ts'
import type { PromptBox } from '../../panes/program.ts'
import type { VisibleScreen } from '../../panes/screen/visible-screen.ts'

/** It stands in place of the prompt, in a conversation that another Codex has open. */
const OPEN_ELSEWHERE = /^ *🔒 +(This conversation is open in another app)/mu

/** The last rows, under the prompt of a side chat. Nothing else tells of a request in a conversation that is not shown. */
export const FOOTER = { rows: 3, side: /\bSide from \w+ thread/, asks: /· (main|parent) needs (approval|input)/ }

export function footerOn({ rows }: VisibleScreen): string {
  const last = rows.filter((row) => row.trim() !== '').slice(-FOOTER.rows)
  return last.join(' ').replace(/\s+/g, ' ')
}

/** Codex shows the cursor only where it takes text. Its prompt begins with a mark, and further lines are indented. */
export const CODEX_PROMPT_BOX: PromptBox = {
  agentId: CODEX_AGENT,
  // Codex holds an approval back for a second after the last key, so an Enter that waited as long would meet it.
  enterDelayMs: 250,
  obstacleOn: ({ rows, cursorRow }) => (cursorRow === null && OPEN_ELSEWHERE.exec(rows.join('\n'))?.[1]) || null,
  isAside: (screen) => FOOTER.side.test(footerOn(screen)),
  isShown({ rows, cursorRow }) {
    if (cursorRow === null || hasKeyHint(rows.slice(cursorRow + 1))) return false
    return /^[›»!]/.test(rows.slice(0, cursorRow + 1).findLast((row) => /^\S/.test(row)) ?? '')
  },
}
