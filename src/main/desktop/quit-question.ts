import { type BrowserWindow, dialog } from 'electron'
import { atStakeText } from '../../shared/words/ending.ts'
import { QUIT_WORDS } from '../../shared/words/quit.ts'
import type { Services } from '../app/services.ts'
import { bringForward } from './window.ts'

/** Raises the window for the question before a quit, and asks in a box of the system's if the page is hung. */
export function presentQuitQuestions(window: BrowserWindow, { quit, recovery, run }: Services): void {
  quit.on('asked', () => bringForward(window))
  quit.on('unshown', ({ questionId, atStake }) => {
    const isIndexing = recovery.supervisors.some((supervisor) => supervisor.isIndexing)
    const costs = [...atStake.map(atStakeText), ...(isIndexing ? [QUIT_WORDS.indexing] : [])]
    const detail = [QUIT_WORDS.hung, ...costs].join('\n')
    dialog
      .showMessageBox(window, {
        type: 'warning',
        message: 'Quit Tender?',
        detail,
        buttons: ['Cancel', 'Quit now'],
        cancelId: 0,
      })
      .then(({ response }) =>
        quit.answer({ questionId, choice: response === 1 ? 'now' : 'cancel', stopDetached: false }),
      )
      .catch((error: unknown) => run.log('Could not ask about quitting', error))
  })
}
