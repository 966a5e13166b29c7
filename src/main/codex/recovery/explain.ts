import { type IndexStatus, type Verdict, watermarkOf } from '../../../shared/codex/index-status.ts'
import { configPlaceIn, type Failure } from '../../../shared/codex/start-failures.ts'
import { size } from '../../../shared/words/figures.ts'
import type { Home } from '../home/home.ts'
import { logDatabaseFault } from '../index/log-database.ts'
import type { Holder } from '../../process/owner-lock.ts'
import { freshBackupOf } from './backup-watch.ts'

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
      return withConfigPlace(failure, home)
    case 'disk-io':
    case 'read-only':
      // These are SQLite's words for a database that was moved while it was open.
      if (await freshBackupOf(home)) return { ...failure, kind: 'rebuild-race' }
      break
    case 'path-too-long':
      return { ...failure, paths: [home.path] }
    case 'damaged':
    case 'exits':
      if (verdict.state === 'damaged' || failure.paths.length > 0) break
      return (await logDatabaseFault(home)) ?? withIndexPath(failure, home, verdict)
  }
  return withIndexPath(failure, home, verdict)
}

/** Finds the file in Codex's words, or else in Tender's own reading of the config. */
function withConfigPlace(failure: Failure, home: Home): Failure {
  const detail = configPlaceIn(failure.detail) || !home.configProblem ? failure.detail : home.configProblem
  return { ...failure, detail, paths: [configPlaceIn(detail)?.file ?? home.host.path.join(home.path, 'config.toml')] }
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
