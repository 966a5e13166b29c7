import {
  COMPAT_VERSION,
  compatFitsThisSystem,
  ensureCompat,
  hasCompat,
  removeOutdatedCompat,
} from './compat-electron.js'
import { findOfficial, installOfficial } from './official-electron.js'
import { packageRoot, SetUpError } from './runtime-folder.js'
import { requireLibraries } from './system-packages.js'

/** @typedef {{ kind: 'official' | 'compat', executable: string }} Runtime */

const FALLBACK = `Official Electron could not be downloaded, so Tender runs on its compat runtime (Electron ${COMPAT_VERSION}). TENDER_RUNTIME=official tries again.`

/** The command that opens the app, to which its own arguments are appended. Fetches Electron if need be. */
export async function electronCommand() {
  const { kind, executable } = await ensureRuntime()
  // Chromium refuses to start its sandbox as root.
  const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : []
  // The compat runtime has no graphics libraries, and Chromium would try them again and again.
  const graphics = kind === 'compat' ? ['--disable-gpu'] : []
  return { file: executable, args: [...sandbox, ...graphics, packageRoot] }
}

export async function ensureRuntime() {
  removeOutdatedCompat()
  const runtime = await chooseRuntime(process.env.TENDER_RUNTIME)
  await requireLibraries(runtime.executable)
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
  // A download that has failed once is not tried again, as it would delay every start.
  const runtime = await (hasCompat() ? compat() : official().catch(fallBack))
  if (runtime.kind === 'compat') console.error(FALLBACK)
  return runtime
}

/**
 * Turns to the compat runtime, and names both causes if that fails too.
 * @param {Error} officialError
 */
function fallBack(officialError) {
  // Ctrl+C during the download is no reason to start another.
  if (officialError.cause instanceof Error && 'signal' in officialError.cause && officialError.cause.signal)
    throw officialError
  return compat().catch((cause) => {
    throw new SetUpError(`${officialError.message}\n\nThe fallback failed too. ${cause.message}`, { cause })
  })
}

/** @returns {Promise<Runtime>} */
async function official() {
  return { kind: 'official', executable: findOfficial() ?? (await installOfficial()) }
}

/** @returns {Promise<Runtime>} */
async function compat() {
  return { kind: 'compat', executable: await ensureCompat() }
}
