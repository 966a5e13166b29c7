import type { WorkAtStake } from './panes.ts'

/** Work at stake, with what it takes to wait for it. */
export interface WorkWithOutlook extends WorkAtStake {
  /** Stays the same for the pane or task. */
  subject: string
  /** Null for a task. */
  paneId: string | null
  /** Whether it ends by itself: a turn does, a command may, and a server or an idle agent does not. */
  outlook: 'ends' | 'may-end' | 'stays'
  /** What an agent keeps running between its turns: its shell's jobs, and its background work. Null for other work. */
  betweenTurns: string[] | null
}

/** Each request to quit is a new question, which the window has to show, and which an answer has to name. */
export type QuitState = { kind: 'no' | 'quitting' } | QuitQuestion | QuitWait

export interface QuitQuestion {
  kind: 'asking' | 'finishing-index'
  questionId: string
  atStake: WorkWithOutlook[]
}

/** The user has chosen "Quit when done". */
export interface QuitWait {
  kind: 'finishing-work'
  questionId: string
  awaited: AwaitedWork[]
  /** Set once the work is done while the user is in the window: when Tender quits, if they leave it alone. */
  quitsAt: number | null
}

export interface AwaitedWork extends Pick<WorkWithOutlook, 'subject' | 'paneId' | 'name' | 'workspaceName' | 'cost'> {
  /** It may never end without the user. */
  needsUser: boolean
}

/**
 * The ids of what "Quit when done" waits for, unless the user chooses otherwise: the agents' work, or if there is none,
 * the commands that may end. A watcher or an editor beside an agent would hold up the quit for good.
 */
export function awaitedByDefault(atStake: WorkWithOutlook[]): string[] {
  const outlook = atStake.some((work) => work.outlook === 'ends') ? 'ends' : 'may-end'
  return atStake.filter((work) => work.outlook === outlook).map(({ id }) => id)
}
