import { LanguageDescription } from '@codemirror/language'
import { languages } from '@codemirror/language-data'
import { classHighlighter, highlightTree } from '@lezer/highlight'
import { useEffect, useState } from 'react'
import { showError } from '../bridge.ts'

/** A longer file is shown without colours. */
const MOST_CHARACTERS = 2_000_000

/** Parsing gives way to the page this often. */
const SLICE_MS = 12

/** A part of a line, by its columns. */
export interface Mark {
  from: number
  to: number
  className: string
}

export type Syntax = (line: number) => Mark[]

/** Gives the tokens of a file's lines, once its language has been loaded and it has been parsed. */
export function useSyntax(file: string, lines: string[]): Syntax | null {
  const [parsed, setParsed] = useState<{ lines: string[]; syntax: Syntax } | null>(null)
  useEffect(() => {
    const abort = new AbortController()
    parse(file, lines, abort.signal).then((syntax) => syntax && setParsed({ lines, syntax }), showError)
    return () => abort.abort()
  }, [file, lines])
  return parsed?.lines === lines ? parsed.syntax : null
}

async function parse(file: string, lines: string[], signal: AbortSignal): Promise<Syntax | null> {
  const text = lines.join('\n')
  const description = LanguageDescription.matchFilename(languages, file.slice(file.lastIndexOf('/') + 1))
  if (!description || text.length > MOST_CHARACTERS) return null
  const parsing = (await description.load()).language.parser.startParse(text)
  let tree = parsing.advance()
  for (let sliceEnd = performance.now() + SLICE_MS; !tree && !signal.aborted; tree = parsing.advance()) {
    if (performance.now() < sliceEnd) continue
    await new Promise((resolve) => setTimeout(resolve))
    sliceEnd = performance.now() + SLICE_MS
  }
  if (!tree || signal.aborted) return null
  const whole = tree
  const starts = [0]
  for (const line of lines) starts.push((starts.at(-1) ?? 0) + line.length + 1)
  return (line) => {
    const [start = 0, next = 0] = starts.slice(line, line + 2)
    const marks: Mark[] = []
    const add = (from: number, to: number, className: string): void =>
      void marks.push({ from: from - start, to: to - start, className })
    highlightTree(whole, classHighlighter, add, start, next - 1)
    return marks
  }
}
