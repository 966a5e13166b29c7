import { conversations } from '../../words/figures.ts'

export function copiedHomeText(original: string, count: number): string {
  return `This home is a copy of ${original}, and Codex would write new turns of ${conversations(count)} there.`
}

export const NOT_STARTED_ON_COPY = 'Codex was not started, because it could write into another home.'
