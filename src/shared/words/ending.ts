import type { WorkAtStake } from '../panes.ts'
import { clockTime } from './clock-time.ts'

const list = (names: string[]): string => new Intl.ListFormat('en').format(new Set(names))

/** What ending a pane or a task would interrupt. */
export const ENDING_COSTS = {
  working: 'Its agent is working.',
  'needs-you': 'Its agent is waiting for you.',
  unknownAgent: 'Tender cannot tell whether its agent is idle.',
  unknownShell: 'Tender cannot tell whether its shell is idle.',
  prompt: 'Its agent has not been given its first prompt yet.',
  firstTurn: 'Its agent has not begun on its first prompt yet.',
  pendingPrompt: 'A prompt of yours is still on its way to its agent.',
  atReset: (at: number): string => `It is to continue when its usage limit resets, at ${clockTime(at)}.`,
  command: 'Its command is still running.',
  task: 'This task is running.',
  draft: 'What you have typed and not sent would be dropped.',
  background: (work: string[]): string => `Its agent is still running this in the background: ${list(work)}.`,
  jobs(jobs: { name: string; isSuspended: boolean }[]): string {
    const [running, suspended] = [false, true].map((wanted) =>
      list(jobs.filter(({ isSuspended }) => isSuspended === wanted).map(({ name }) => name)),
    )
    const sentences = [
      running && `Its shell is running ${running}.`,
      suspended && `Suspended in its shell: ${suspended}.`,
    ]
    return sentences.filter(Boolean).join(' ')
  },
}

export function atStakeText({
  name,
  workspaceName,
  cost,
}: Pick<WorkAtStake, 'name' | 'workspaceName' | 'cost'>): string {
  return `${name}, in ${workspaceName}. ${cost}`
}
