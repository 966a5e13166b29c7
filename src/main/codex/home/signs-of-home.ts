import { readdir } from 'node:fs/promises'
import type { Home } from './home.ts'

/** Only Codex makes these. A project can have a `config.toml`, an `auth.json` or a `sessions` folder of its own. */
const CODEX_FILES = /^(state_\d+\.sqlite|session_index\.jsonl|installation_id|archived_sessions)$/

/** Whether Codex has ever used a folder as its home. Codex fills any folder that it is given with its files. */
export async function showsSignsOfHome({ host, path, reader }: Home): Promise<boolean> {
  const names = await readdir(host.outsidePath(path))
  return names.some((name) => CODEX_FILES.test(name)) || (await reader.progress(path, null)).filesTotal > 0
}
