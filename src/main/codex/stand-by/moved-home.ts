import { mkdir, rename } from 'node:fs/promises'
import { join } from 'node:path'
import { HOME_ERRORS } from '../../../shared/codex/words/homes.ts'
import { doubtText } from '../../../shared/codex/words/stand-by.ts'
import { isAnswering } from '../../hosts/answering.ts'
import type { Run } from '../../process/run.ts'
import { namesIn } from '../../storage/folders.ts'
import { type Home, keyOnHost } from '../home/home.ts'
import { rolloutsByConversation } from '../index/rollout-files.ts'
import { whatIsUsing } from './in-use.ts'
import { StandByRecords } from './records.ts'

/**
 * Files the stand-bys of a home that has been moved from `oldPath` under its new place. If the history is still in
 * the old one, their work belongs there. Rejects, and changes nothing, if one is in use. Safe to run again after a kill.
 */
export async function moveStandBys(run: Run, oldPath: string, home: Home): Promise<void> {
  const { host, path, sqliteHome } = home
  const indexHasMoved = (sqliteHome + host.path.sep).startsWith(path + host.path.sep)
  const key = indexHasMoved ? keyOnHost(host.id, oldPath + sqliteHome.slice(path.length)) : home.key
  const oldHome = { ...home, path: oldPath, key }
  // A Codex that ran during the move has made the old folder again, so only conversations count.
  if ((await isAnswering(host.outsidePath(oldPath))) && (await rolloutsByConversation(oldHome)).size > 0) return
  const [from, to] = [new StandByRecords(run, oldHome), new StandByRecords(run, home)]
  const records = await from.list()
  for (const record of records) {
    const use = await whatIsUsing(run, oldHome, record)
    if (use) throw new Error('pid' in use ? HOME_ERRORS.standByInUse(use.pid) : doubtText(use))
  }
  for (const record of records) await from.write({ ...record, home: path })
  const present = await namesIn(to.folder)
  for (const name of (await namesIn(from.folder)).filter((entry) => !present.includes(entry))) {
    await mkdir(to.folder, { recursive: true })
    await rename(join(from.folder, name), join(to.folder, name))
  }
}
