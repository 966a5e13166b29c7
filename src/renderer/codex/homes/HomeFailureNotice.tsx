import { type ComponentProps, type ReactNode, useState } from 'react'
import type { HomeView } from '../../../shared/codex/homes.ts'
import { LOCATE_WORDS } from '../../../shared/codex/words/homes.ts'
import { FailureNotice } from '../IndexNotice.tsx'
import { Button } from '../../ui/Button.tsx'
import { LocateHome } from './HomeEdits.tsx'

type Props = ComponentProps<typeof FailureNotice> & { home: HomeView | undefined }

/** A failure on a home. If the folder of an added or managed one is missing, it offers to locate it. */
export function HomeFailureNotice({ home, ...notice }: Props): ReactNode {
  const [locating, setLocating] = useState(false)
  if (notice.failure.kind !== 'home-missing' || !home || home.kind === 'system') return <FailureNotice {...notice} />
  if (locating)
    return (
      <FailureNotice {...notice} onRetry={undefined}>
        <LocateHome home={home} onDone={() => setLocating(false)} />
      </FailureNotice>
    )
  return (
    <FailureNotice {...notice} remark={LOCATE_WORDS.remark}>
      <Button onClick={() => setLocating(true)}>{LOCATE_WORDS.button}</Button>
    </FailureNotice>
  )
}
