import type { Finding } from '../../../shared/codex/findings.ts'
import { damagedDatabase, largeLog, largeLogJournal } from '../../../shared/codex/words/findings-storage.ts'
import { sizeOf } from '../home/host-files.ts'
import type { Database } from '../index/databases.ts'
import { largeLogIn } from '../index/log-database.ts'
import { type Look, setAside } from './look.ts'

/** What SQLite's quick_check finds in one database. It reads the whole file. */
export async function checkDatabase(look: Look, { role, path }: Database): Promise<Finding[]> {
  const { home, generation } = look
  const bytes = await sizeOf(home, path)
  const isUnused = role === 'queue' && generation === 'old'
  if (bytes === null || isUnused || (role === 'logs' && (await largeLogIn(home)))) return []
  const damage = await home.reader.findDamage(path)
  return damage === null ? [] : [damagedDatabase(role, path, damage, await setAside(look, [path]))]
}

export async function checkLogSize(look: Look): Promise<Finding[]> {
  const log = await largeLogIn(look.home)
  if (log === null) return []
  const { path, bytes, isJournal } = log
  if (isJournal) return [largeLogJournal(path, bytes, await look.holdersOf(path))]
  return [largeLog(path, bytes, await setAside(look, [path]))]
}
