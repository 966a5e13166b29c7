import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'

export const packageRoot = resolve(fileURLToPath(import.meta.url), '../..')

/** What Tender fetches or compiles for this machine. Deleting it is safe. */
export const runtimeFolder = join(packageRoot, '.runtime')

/** A failure whose message tells the user all there is to know. */
export class SetUpError extends Error {}

/**
 * Makes an entry of the runtime folder appear whole or not at all, even when two runs make it at once.
 * @param {string} target
 * @param {(scratch: string) => Promise<string>} make Works in a scratch folder, and returns the path of its result.
 */
export async function makeAtomically(target, make) {
  const scratch = scratchFolder()
  try {
    const result = await make(scratch)
    try {
      renameSync(result, target)
    } catch (error) {
      if (!existsSync(target)) throw error
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}

/** A new folder in the runtime folder. If this process dies before it has removed it, a later one does. */
export function scratchFolder() {
  try {
    mkdirSync(runtimeFolder, { recursive: true })
    removeAbandonedScratch()
    return mkdtempSync(join(runtimeFolder, `partial-${process.pid}-`))
  } catch (cause) {
    const { code } = /** @type {NodeJS.ErrnoException} */ (cause)
    const advice = 'Install Tender in a folder that you own, or run this command once as its owner.'
    throw new SetUpError(`Tender cannot finish its set-up, as it cannot write to ${runtimeFolder} (${code}). ${advice}`)
  }
}

/** A run that was killed during set-up leaves hundreds of megabytes. */
function removeAbandonedScratch() {
  for (const name of readdirSync(runtimeFolder)) {
    const owner = /^partial-(\d+)-/.exec(name)?.[1]
    if (owner && isGone(Number(owner))) rmSync(join(runtimeFolder, name), { recursive: true, force: true })
  }
}

/** @param {number} pid */
function isGone(pid) {
  try {
    return !process.kill(pid, 0)
  } catch (error) {
    return /** @type {NodeJS.ErrnoException} */ (error).code === 'ESRCH'
  }
}
