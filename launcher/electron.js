import { COMPAT_VERSION, compatFitsThisSystem, ensureCompat, hasCompat } from './compat-electron.js'
import { packageRoot, SetUpError } from './runtime-folder.js'
import { findOfficial, installOfficial } from './official-electron.js'
import { ensureLibraries } from './system-packages.js'

/** @typedef {{ kind: 'official' | 'compat', executable: string }} Runtime */

const FALLBACK = `Official Electron could not be downloaded, so Tender runs on its compat runtime (Electron ${COMPAT_VERSION}). TENDER_RUNTIME=official tries again.`

/** The command that opens the app, to which its own arguments are appended. Sets up whatever is missing. */
export async function electronCommand() {
  const { executable } = await ensureRuntime()
  // Chromium refuses to start its sandbox as root.
  return { file: executable, args: [...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), packageRoot] }
}

export async function ensureRuntime() {
  const runtime = await chooseRuntime(process.env.TENDER_RUNTIME)
  await ensureLibraries(runtime.executable)
  return runtime
}

/**
 * @param {string | undefined} forced
 * @returns {Promise<Runtime>}
 */
async function chooseRuntime(forced) {
  if (forced === 'official') return official()
  if (forced === 'compat') return compat()
  if (forced) throw new SetUpError(`TENDER_RUNTIME is "${forced}", but must be "official" or "compat".`)
  if (findOfficial() || !compatFitsThisSystem) return official()
  // A download that has failed once would otherwise delay every start.
  const downloaded = hasCompat() ? undefined : await official().catch(unlessInterrupted)
  if (downloaded) return downloaded
  console.error(FALLBACK)
  return compat()
}

/** @returns {Promise<Runtime>} */
async function official() {
  return { kind: 'official', executable: findOfficial() ?? (await installOfficial()) }
}

/** @returns {Promise<Runtime>} */
async function compat() {
  return { kind: 'compat', executable: await ensureCompat() }
}

/**
 * Ctrl+C during the download is no reason to start another.
 * @param {Error & { cause?: { signal?: string } }} error
 */
function unlessInterrupted(error) {
  if (error.cause?.signal) throw error
  return undefined
}
