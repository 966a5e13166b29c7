import { type IndexStatus, type Verdict, watermarkOf } from '../../shared/index-status.ts'
import type { Failure } from '../../shared/start-failures.ts'
import { size } from '../../shared/words/figures.ts'
import type { Home } from '../codex/home.ts'
import { logDatabaseFault } from '../codex/home-files.ts'
import type { Holder } from '../process/owner-lock.ts'

/** Completes a failure with the files that the user should look at. */
export async function explain(failure: Failure, home: Home, verdict: Verdict): Promise<Failure> {
  switch (failure.kind) {
    case 'bad-batch': {
      const files = await home.reader.largestAfter(home.path, watermarkOf(verdict)).catch(() => [])
      const list = files.map(({ path, bytes }) => `${size(bytes)}  ${path}`).join('\n')
      const paths = files.map(({ path }) => home.host.path.join(home.path, path))
      return { ...failure, detail: `${failure.detail}\n\nThe largest files of the batch:\n${list}`, paths }
    }
    case 'config':
      return { ...failure, paths: [home.host.path.join(home.path, 'config.toml')] }
    case 'path-too-long':
      return { ...failure, paths: [home.path] }
    case 'damaged':
    case 'exits':
      if (verdict.state === 'damaged') break
      return (await logDatabaseFault(home)) ?? withIndexPath(failure, home, verdict)
  }
  return withIndexPath(failure, home, verdict)
}

function withIndexPath(failure: Failure, home: Home, verdict: Verdict): Failure {
  const aboutIndex = failure.paths.length === 0 && failure.kind !== 'codex-missing' && failure.kind !== 'exits'
  return aboutIndex ? { ...failure, paths: [verdict.database ?? home.sqliteHome] } : failure
}

export function describeHolder(holder: Pick<Holder, 'owner' | 'liveness'> | null): IndexStatus['supervisor'] {
  return (
    holder && { host: holder.owner?.hostname ?? 'unknown', pid: holder.owner?.pid ?? null, liveness: holder.liveness }
  )
}
