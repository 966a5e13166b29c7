// Fetches npm packages for Windows, which npm installs only on the system and the processor that they are for.
import { createHash } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { npmCommand, runQuietly } from '../launcher/programs.js'
import { makeAtomically, packageRoot, runtimeFolder, SetUpError } from '../launcher/runtime-folder.js'

interface Locked {
  name?: string
  version: string
  integrity?: string
}

export interface WindowsPackage {
  /** Where npm would put it, from the root of the checkout. */
  path: string
  spec: string
  integrity?: string
  /** Where it is kept between runs. */
  folder: string
}

export function describePackage(path: string, { name, version, integrity }: Locked): WindowsPackage {
  const spec = `${name ?? path.split('node_modules/').at(-1)}@${version}`
  return { path, spec, integrity, folder: join(runtimeFolder, `windows-${spec.replace('/', '-')}`) }
}

/** The packages in the lock file of `folder` whose paths match. */
export function lockedIn(folder: string, wanted: RegExp): WindowsPackage[] {
  const lock: { packages: Record<string, Locked> } = JSON.parse(
    readFileSync(join(packageRoot, folder, 'package-lock.json'), 'utf8'),
  )
  return Object.entries(lock.packages)
    .filter(([path]) => wanted.test(path))
    .map(([path, locked]) => describePackage(join(folder, path), locked))
}

export async function ensurePackage({ spec, integrity, folder }: WindowsPackage): Promise<void> {
  if (existsSync(folder)) return
  await makeAtomically(folder, async (cwd) => {
    const tarball = (await runQuietly(...npmCommand('pack', '--silent', spec), { cwd })).trim()
    if (
      integrity &&
      integrity !==
        `sha512-${createHash('sha512')
          .update(readFileSync(join(cwd, tarball)))
          .digest('base64')}`
    ) {
      throw new SetUpError(`${spec} is not what the lock file describes.`)
    }
    await runQuietly('tar', ['--extract', '--no-same-owner', '--file', tarball], { cwd })
    return join(cwd, 'package')
  })
}

export function koffiBinaryFor(arch: string): WindowsPackage {
  const [locked] = lockedIn('.', new RegExp(`@koromix/koffi-win32-${arch}$`))
  if (!locked) throw new Error(`koffi has no binary for Windows on ${arch}.`)
  return locked
}
