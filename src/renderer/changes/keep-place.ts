import { diff, uncollapseUnchanged } from '@codemirror/merge'
import { ChangeSet, type EditorState, StateField } from '@codemirror/state'
import type { EditorView } from '@codemirror/view'

/** Past this, the edit counts as one large change, and the place is kept only roughly. */
const DIFF_LIMITS = { scanLimit: 500, timeout: 50 }

/** Where the runs of unchanged lines begin that the reader has unfolded. */
export const unfolded = StateField.define<number[]>({
  create: () => [],
  update: (starts, { effects }) => [
    ...starts,
    ...effects.flatMap((effect) => (effect.is(uncollapseUnchanged) ? effect.value : [])),
  ],
})

/** Shows a newer diff of the same file. The text that is being read stays where it is, and unfolded. */
export function showKeepingPlace(view: EditorView, state: EditorState): void {
  const [starts, place, earlier] = [view.state.field(unfolded, false) ?? [], view.scrollSnapshot(), view.state.doc]
  const hasMoved = starts.length > 0 || view.scrollDOM.scrollTop > 0 || view.scrollDOM.scrollLeft > 0
  view.setState(state)
  if (!hasMoved) return
  const edits = diff(earlier.toString(), state.doc.toString(), DIFF_LIMITS).map(({ fromA, toA, fromB, toB }) => ({
    from: fromA,
    to: toA,
    insert: state.doc.slice(fromB, toB),
  }))
  const changes = ChangeSet.of(edits, earlier.length)
  const effects = [...starts.map((start) => uncollapseUnchanged.of(start)), place]
  view.dispatch({ effects: effects.flatMap((effect) => effect.map(changes) ?? []) })
}
