import { useEffect, useState } from 'react'
import { messageOf } from '../../shared/errors.ts'
import type { HistoryResults, HistorySearch } from '../../shared/history/history.ts'
import { call } from '../bridge.ts'
import { useApp } from '../store.ts'

export interface Answer extends HistoryResults {
  /** What these hits answer. */
  query: string
  /** Whether the index was whole when it was asked. */
  isComplete: boolean
  problem?: string
}

/** The latest answer, which stays until the next has come. It searches again whenever the index changes. */
export function useSearch(search: HistorySearch): Answer | null {
  const [answer, setAnswer] = useState<Answer | null>(null)
  const revision = useApp(({ history }) => history.revision)
  const isComplete = useApp(({ history }) => history.isComplete)
  useEffect(() => {
    let isCurrent = true
    const asked = { query: search.query, isComplete }
    call('history.search', search).then(
      (results) => isCurrent && results && setAnswer({ ...results, ...asked }),
      (error: unknown) => isCurrent && setAnswer({ hits: [], hasMore: false, ...asked, problem: messageOf(error) }),
    )
    return () => void (isCurrent = false)
  }, [search, revision, isComplete])
  return answer
}
