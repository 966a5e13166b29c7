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
    const buttons = ['Cancel', 'Quit now']
    const ask = async (): Promise<void> => {
      const box = { type: 'warning' as const, message: 'Quit Tender?', detail, buttons, cancelId: 0 }
      const { response } = await dialog.showMessageBox(window, box)
      await quit.answer({ questionId, choice: response === 1 ? 'now' : 'cancel', stopDetached: false })
    }
    ask().catch((error: unknown) => run.log('Could not ask about quitting', error))
  })
}
