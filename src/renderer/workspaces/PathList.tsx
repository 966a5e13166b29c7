import type { ReactNode } from 'react'
import type { PathList as Paths } from '../../shared/removal.ts'
import { listText } from '../../shared/words/removal.ts'

export function PathList({ title, list }: { title: string; list: Paths }): ReactNode {
  return (
    <div>
      <p>{title}</p>
      {list.count > 0 && (
        <pre className="removal-list selectable" role="region" aria-label={title} tabIndex={0}>
          {listText(list)}
        </pre>
      )}
    </div>
  )
}
