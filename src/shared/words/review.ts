import { backticksAround } from '../backticks.ts'
import { pathText } from '../paths.ts'
import { type CommentedLines, MOST_COMMENTS, type ReviewComment } from '../review.ts'
import { counted } from './figures.ts'

export const REVIEW_WORDS = {
  nothingToSend: 'There is no finished comment to send.',
  tooMany: `A workspace can have ${MOST_COMMENTS} comments. Send them, or delete some.`,
  outdated:
    'These lines have changed or gone since you commented. The comment is kept, and is sent with them as they were.',
}

/** `line 3`, `removed lines 3-5` */
export function linesText({ side, first, last }: Pick<CommentedLines, 'side' | 'first' | 'last'>): string {
  return `${side === 'before' ? 'removed ' : ''}${first.line === last.line ? 'line' : 'lines'} ${numbersOf(first, last)}`
}

/** All the comments as one prompt. `top` is the folder that their paths count from, if the agent is in another. */
export function reviewPrompt(comments: ReviewComment[], top: string | null): string {
  const inOrder = [...comments].sort((a, b) => a.path.localeCompare(b.path) || a.first.line - b.first.line)
  const opening = `I have reviewed your changes. Please address ${comments.length === 1 ? 'this comment' : 'each of these comments'}.`
  return [
    top === null ? opening : `${opening} The paths are relative to ${top}.`,
    ...inOrder.map((comment, at) => `## ${at + 1}. ${commentText(comment)}`),
    // An agent takes a last word that begins with @ or a last backslash as a key of its own.
    `That is all: ${counted(comments.length, 'comment')}.`,
  ].join('\n\n')
}

function commentText({ path, origin, side, first, last, quote, removed, text, isOutdated }: ReviewComment): string {
  const remarks = [
    side === 'before' && `removed lines, numbered as in the base${origin === path ? '' : `'s ${pathText(origin)}`}`,
    isOutdated && 'these lines have changed or gone since I commented, and are quoted as they were',
  ].filter(Boolean)
  return [
    `${pathText(path)}:${numbersOf(first, last)}${remarks.length > 0 ? ` (${remarks.join('; ')})` : ''}`,
    fenced(quote),
    ...(removed.length > 0 ? ['Removed from there:', fenced(removed)] : []),
    withPictures(text),
  ].join('\n')
}

function numbersOf(first: CommentedLines['first'], last: CommentedLines['last']): string {
  return first.line === last.line ? `${first.line + 1}` : `${first.line + 1}-${last.line + 1}`
}

function fenced(lines: string[]): string {
  const code = withPictures(lines.join('\n'))
  const fence = backticksAround(code, 3)
  return `${fence}\n${code}\n${fence}`
}

/** Puts a visible sign in the place of each character that would act as a key, or turn or hide the text around it. */
export function withPictures(text: string): string {
  return text.replace(/[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, (character) => {
    const code = character.charCodeAt(0)
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : `<U+${code.toString(16).toUpperCase().padStart(4, '0')}>`
  })
}
