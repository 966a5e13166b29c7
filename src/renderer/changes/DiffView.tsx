import { LanguageDescription, syntaxHighlighting } from '@codemirror/language'
import { languages } from '@codemirror/language-data'
import { Change, diff, unifiedMergeView } from '@codemirror/merge'
import { EditorState, type Extension, Text } from '@codemirror/state'
import { EditorView, lineNumbers } from '@codemirror/view'
import { classHighlighter } from '@lezer/highlight'
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from 'react'
import type { FileDiff, Hunk } from '../../shared/changes.ts'
import { lineEndsText } from '../../shared/words/changes.ts'
import { showError } from '../bridge.ts'
import { SELECT_ALL } from '../commands/select-all.ts'
import { showKeepingPlace, unfolded } from './keep-place.ts'

/** The words that differ are marked only in short hunks, and only in so many, since that is slow. */
const REFINED = { characters: 2000, hunks: 300 }

/** More than fill a screen. These are drawn first, since laying out thousands takes CodeMirror most of a second. */
const FIRST_HUNKS = 100

/** The browser would select only the lines that are drawn. */
const selectAll = EditorView.domEventHandlers({
  [SELECT_ALL]: (_event, view) => (view.dispatch({ selection: { anchor: 0, head: view.state.doc.length } }), true),
})

/** One file's diff, read-only. CodeMirror draws only the lines in view. */
export function DiffView({ file, before, after, hunks }: FileDiff & { kind: 'text'; file: string }): ReactNode {
  const parent = useRef<HTMLDivElement>(null)
  const view = useRef<EditorView>(null)
  // Null until the first screen has been drawn and the language has loaded.
  const [syntax, setSyntax] = useState<Extension | null>(null)
  const hunksText = JSON.stringify(hunks)

  useEffect(() => {
    const name = file.slice(file.lastIndexOf('/') + 1)
    const language = LanguageDescription.matchFilename(languages, name)?.load()
    const drawn = new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
    void Promise.all([language?.catch(showError), drawn]).then(([loaded]) => setSyntax(loaded ?? []))
  }, [file])
  useLayoutEffect(() => {
    const created = (view.current = new EditorView({ parent: parent.current ?? undefined }))
    return () => created.destroy()
  }, [])
  useLayoutEffect(() => {
    if (view.current) showKeepingPlace(view.current, stateOf(file, before, after, JSON.parse(hunksText), syntax))
  }, [file, before, after, hunksText, syntax])
  const remark = lineEndsText(before, after)
  return (
    <>
      {remark && <p className="view-remark">{remark}</p>}
      <div ref={parent} className="diff-editor selectable" />
    </>
  )
}

function stateOf(file: string, before: string, after: string, hunks: Hunk[], syntax: Extension | null): EditorState {
  // Git's lines end at a line feed alone, and a carriage return before that is not shown.
  const separator = EditorState.lineSeparator.of('\n')
  const cut = syntax === null ? hunks[FIRST_HUNKS] : undefined
  const [original, doc] = [Text.of(before.split(/\r?\n/, cut?.[0])), Text.of(after.split(/\r?\n/, cut?.[2]))]
  const changes = changesOf(original, doc, cut ? hunks.slice(0, FIRST_HUNKS) : hunks)
  const merge = unifiedMergeView({
    original,
    mergeControls: false,
    collapseUnchanged: {},
    diffConfig: { override: () => changes },
  })
  const attributes = EditorView.contentAttributes.of({ 'aria-label': `Diff of ${file}`, tabindex: '0' })
  const readOnly = [EditorState.readOnly.of(true), EditorView.editable.of(false)]
  return EditorState.create({
    doc,
    extensions: [
      separator,
      lineNumbers(),
      syntaxHighlighting(classHighlighter),
      syntax ?? [],
      readOnly,
      attributes,
      merge,
      unfolded,
      selectAll,
    ],
  })
}

/** Git's hunks as CodeMirror's changes. Its own diff gives up on a large file, and would not agree with the counts. */
function changesOf(before: Text, after: Text, hunks: Hunk[]): Change[] {
  if (hunks.length === 0) return [new Change(0, before.length, 0, after.length)]
  // The file may have been written between the two reads, so a hunk can lie past its end.
  const startOf = (text: Text, line: number): number => (line < text.lines ? text.line(line + 1).from : text.length)
  return hunks.flatMap(([a, b, c, d], at) => {
    const [fromA, toA, fromB, toB] = [startOf(before, a), startOf(before, b), startOf(after, c), startOf(after, d)]
    const isRefined = at < REFINED.hunks && a < b && c < d && toA - fromA + toB - fromB < REFINED.characters
    const parts = isRefined ? diff(before.sliceString(fromA, toA), after.sliceString(fromB, toB)) : []
    if (parts.length === 0) return new Change(fromA, toA, fromB, toB)
    return parts.map((part) => new Change(fromA + part.fromA, fromA + part.toA, fromB + part.fromB, fromB + part.toB))
  })
}
