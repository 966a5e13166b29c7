import type { ReactNode } from 'react'
import type { MergeState } from '../../shared/merging.ts'
import { stateLabel } from '../../shared/words/merging.ts'

const TONES: Partial<Record<MergeState['state'], string>> = { merged: 'good', conflicts: 'warning' }

export function StateLabel({ merge }: { merge: MergeState }): ReactNode {
  const tone = TONES[merge.state]
  return (
    <span
      className={`line-counts ${tone ? 'toned' : ''}`}
      data-tone={tone}
      data-state={merge.state}
      data-testid="merge-state"
    >
      {stateLabel(merge)}
    </span>
  )
}
