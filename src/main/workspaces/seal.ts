// A start writes its record and then looks for a seal. A removal takes the seal and then reads the records.
// Whichever comes second sees the other, in this Tender or in any other on the data folder.
import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { ignoreFullDisk } from '../../shared/errors.ts'
import { SEAL_ERRORS } from '../../shared/words/removal.ts'
import type { Workspace } from '../../shared/workspace.ts'
import { isFolder } from '../hosts/answering.ts'
import type { Host } from '../hosts/host.ts'
import { isSameIdentity } from '../process/identity.ts'
import type { Holder } from '../process/owner-lock.ts'
import type { Run } from '../process/run.ts'

/** The seals in use in this process. One that it holds beyond these could not be released, as on a full disk. */
const inUse = new Set<string>()

type WorkspaceFolder = Pick<Workspace, 'hostId' | 'path'>

/** For `ChildSpec.admit`: rejects while the workspace, or one around it, is being removed, and once it is gone. */
export function admitTo(run: Run, { hostId, path }: WorkspaceFolder): () => Promise<void> {
  return async () => {
    const host = run.hosts.get(hostId)
    await Promise.all(foldersAround(host, path).map((folder) => refuseIfSealed(run, { hostId, path: folder })))
    // Last, since a whole removal may have come and gone while the child was held.
    if (!(await folderExists(host, path))) throw new Error(SEAL_ERRORS.gone(path))
  }
}

/** Runs `work` while nothing can start in the workspace. Rejects if it is sealed already. */
export async function whileSealed<T>(run: Run, place: WorkspaceFolder, work: () => Promise<T>): Promise<T> {
  const { lock, folder } = sealOf(run, place)
  if (inUse.has(folder)) throw new Error(SEAL_ERRORS.sealed(place.path))
  inUse.add(folder)
  try {
    // On a full disk the seal holds in this process alone. No other can put a child on record there, or start it.
    const acquisition = await lock.acquire().catch(ignoreFullDisk)
    if (acquisition?.kind === 'held' && !isSameIdentity(acquisition.holder.owner, run.children.self)) {
      throw sealedError(place, acquisition.holder, folder)
    }
    return await work()
  } finally {
    await lock.release().catch((error: unknown) => run.log(`Could not unseal ${place.path}`, error))
    inUse.delete(folder)
  }
}

/** The folder itself, and each one that holds it. */
function foldersAround(host: Host, path: string): string[] {
  const parent = host.path.dirname(path)
  return parent === path ? [path] : [path, ...foldersAround(host, parent)]
}

/** Rejects for a folder that does not answer. */
export function folderExists(host: Host, path: string): Promise<boolean> {
  return isFolder(host.outsidePath(path))
}

async function refuseIfSealed(run: Run, place: WorkspaceFolder): Promise<void> {
  const { lock, folder } = sealOf(run, place)
  const holder = await lock.holder()
  if (inUse.has(folder)) throw new Error(SEAL_ERRORS.sealed(place.path))
  if (!holder || isSameIdentity(holder.owner, run.children.self)) return
  if (holder.liveness.kind !== 'dead') throw sealedError(place, holder, folder)
}

function sealOf(run: Run, { hostId, path }: WorkspaceFolder) {
  const name = `seal-${createHash('sha256').update(`${hostId}\0${path}`).digest('hex').slice(0, 32)}`
  return { lock: run.lock(name), folder: join(run.dataFolder, 'locks', name) }
}

function sealedError({ path }: WorkspaceFolder, { liveness }: Holder, lockFolder: string): Error {
  return new Error(
    liveness.kind === 'unknown' ? SEAL_ERRORS.unknown(path, liveness.cause, lockFolder) : SEAL_ERRORS.sealed(path),
  )
}
