// At a usage limit Gemini CLI asks whether to keep trying, while its title still says that it is working.

import { setTimeout as sleep } from 'node:timers/promises'
import { isInTurn } from '../../../shared/agent-status.ts'
import type { VisibleScreen } from '../../panes/screen/visible-screen.ts'
import type { RunningAgent } from '../command-line/dialect.ts'

export const LIMIT_REACHED = 'Usage limit reached for '

const POLL_MS = 1000

/** The question's box is the last thing on the screen, where the prompt's box would be. */
const QUESTION = new RegExp(`^│ (${LIMIT_REACHED}[^│]*?) *│ *\\n(?:│.*\\n)*╰─+╯\\s*(?![^])`, 'm')

/** The key that answers that question with Stop. Null if it is not shown. */
export function keysToStop({ rows }: VisibleScreen): string[] | null {
  const [question = ''] = QUESTION.exec(rows.join('\n')) ?? []
  const key = /(\d)\. Stop\b/.exec(question)?.[1]
  return key ? [key] : null
}

/** Has the pane need the user for as long as that question is shown, until the turn ends. */
export async function followLimitQuestion({ link, signal }: RunningAgent): Promise<void> {
  let shown: string | undefined
  const show = (message: string | undefined): void => {
    if (message !== shown) link.tell({ type: 'background', id: 'limit', state: message ? 'needs-you' : null, message })
    shown = message
  }
  try {
    do {
      await sleep(POLL_MS, null, { signal })
      show(QUESTION.exec((await link.now().screen.visible()).rows.join('\n'))?.[1])
    } while (isInTurn(link.now().status.state))
  } finally {
    show(undefined)
  }
}
