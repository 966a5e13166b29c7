import { count } from '../../words/figures.ts'
import { sentences } from './notice.ts'

/** How many names, pins, sections and goals were put back after a rebuild, and how many were not. */
export interface LabelReport {
  names: number
  pins: number
  sections: number
  /** Conversations put back into a section. */
  places: number
  goals: number
  /** Names and goals that wait until their conversation is unarchived. */
  archived: number
  refused: number
  /** Codex's words for the first refusal. */
  cause: string | null
}

const NOUNS = {
  names: ['name', 'names'],
  pins: ['pin', 'pins'],
  sections: ['section', 'sections'],
  places: ['place in a section', 'places in sections'],
  goals: ['goal', 'goals'],
} as const

export function wordsOf(report: LabelReport): string {
  const { archived, refused, cause } = report
  const parts = Object.entries(NOUNS).flatMap(([key, [one, many]]) => {
    const value = report[key as keyof typeof NOUNS]
    return value === 0 ? [] : `${count(value)} ${value === 1 ? one : many}`
  })
  return sentences(
    parts.length > 0 && `Put back ${new Intl.ListFormat('en-GB').format(parts)} that Codex's rebuild had lost.`,
    archived > 0 && `Tender puts back ${count(archived)} more when you unarchive the conversation.`,
    refused > 0 &&
      `Codex did not take back ${count(refused)} of your names, pins and goals, so Tender keeps its copy. ${cause ?? ''}`,
  ).trim()
}
