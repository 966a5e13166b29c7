// Gives each app for Windows koffi's binary for its processor. npm has installed only the one for the machine that builds.
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { type AfterPackContext, Arch } from 'electron-builder'
import { ensurePackage, koffiBinaryFor } from './windows-packages.ts'

/** electron-builder calls this for each app, before it signs it. koffi looks in `resources/koffi` by itself. */
export default async function afterPack({ electronPlatformName, arch, appOutDir }: AfterPackContext): Promise<void> {
  if (electronPlatformName !== 'win32') return
  const source = koffiBinaryFor(Arch[arch])
  await ensurePackage(source)
  const binary = join(`win32_${Arch[arch]}`, 'koffi.node')
  cpSync(join(source.folder, binary), join(appOutDir, 'resources', 'koffi', binary))
}
