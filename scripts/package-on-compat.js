import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { COMPAT_VERSION, compatFolder } from '../launcher/compat-electron.js'
import { packageRoot } from '../launcher/runtime-folder.js'
import { ensurePrograms } from './install-packages.js'

/**
 * Builds the formats that need no download, and marks them as not for release.
 * @param {(args: string[], env: NodeJS.ProcessEnv) => Promise<number>} build Runs electron-builder.
 */
export async function packageOnCompat(build) {
  console.error('On the compat runtime only a tar.gz and a deb can be built, and they are not for release.')
  await ensurePrograms({ '7za': 'p7zip-full' })
  const scratch = mkdtempSync(join(tmpdir(), 'tender-package-'))
  try {
    const config = join(scratch, 'config.json')
    const overrides = {
      extends: join(packageRoot, 'electron-builder.yml'),
      artifactName: 'tender-${version}-${os}-${arch}-not-for-release.${ext}',
      electronDist: compatFolder,
      electronVersion: COMPAT_VERSION,
    }
    writeFileSync(config, JSON.stringify(overrides))
    const env = { ELECTRON_BUILDER_7ZIP_PATH: '/usr/bin/7za', ELECTRON_BUILDER_COMPRESSION_LEVEL: '1' }
    const targets = process.argv.includes('--linux') ? [] : ['--linux', 'tar.gz']
    return await build([...targets, '--config', config], env)
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}
