// Builds a deb around each Linux folder that electron-builder has packed. Its own deb target has to download a tool,
// leaves out libraries that Electron needs, and does not build without a home page.
import {
  chmodSync,
  cpSync,
  globSync,
  mkdirSync,
  mkdtempSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import type { BuildResult } from 'electron-builder'
import { runQuietly } from '../launcher/programs.js'
import { packageRoot } from '../launcher/runtime-folder.js'
import { ELECTRON_PACKAGES } from '../launcher/system-packages.js'
import project from '../package.json' with { type: 'json' }

const ARCHITECTURES = { 'linux-unpacked': 'amd64', 'linux-arm64-unpacked': 'arm64' }

/** What the binary of better-sqlite3 was linked against, which is newer than all else in the app. */
const OLDEST_LIBRARIES = ['libc6 (>= 2.34)', 'libstdc++6 (>= 11)']

const DESKTOP_ENTRY = `[Desktop Entry]
Type=Application
Name=Tender
Comment=Terminal panes for coding agents
Exec=/opt/Tender/tender-desktop
Icon=tender-desktop
Categories=Development;
StartupWMClass=tender-desktop
`

/** electron-builder calls this last. Gives the paths of the debs. */
export default async function afterAllArtifactBuild({
  outDir,
  configuration,
  platformToTargets,
}: BuildResult): Promise<string[]> {
  if (![...platformToTargets.keys()].some(({ name }) => name === 'linux')) return []
  const debs: string[] = []
  for (const [folder, arch] of Object.entries(ARCHITECTURES)) {
    if (!statSync(join(outDir, folder), { throwIfNoEntry: false })) continue
    const macros: Record<string, string> = { version: project.version, os: 'linux', arch, ext: 'deb' }
    const deb = join(
      outDir,
      String(configuration.artifactName).replace(/\$\{(\w+)\}/g, (_, name) => macros[name] ?? ''),
    )
    const root = mkdtempSync(join(outDir, 'deb-'))
    try {
      layOut(root, join(outDir, folder), arch)
      const level = `-z${process.env.ELECTRON_BUILDER_COMPRESSION_LEVEL ?? 6}`
      await runQuietly('dpkg-deb', ['--root-owner-group', '-Zgzip', level, '--build', root, deb])
    } finally {
      rmSync(root, { recursive: true, force: true })
    }
    debs.push(deb)
  }
  return debs
}

function layOut(root: string, app: string, arch: string): void {
  const place = (path: string): string => {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    return join(root, path)
  }
  cpSync(app, place('opt/Tender'), { recursive: true })
  cpSync(join(packageRoot, 'packaging/icon.svg'), place('usr/share/icons/hicolor/scalable/apps/tender-desktop.svg'))
  cpSync(join(packageRoot, 'LICENSE'), place('usr/share/doc/tender/copyright'))
  writeFileSync(place(`usr/share/applications/${project.desktopName}`), DESKTOP_ENTRY)
  writeFileSync(place('DEBIAN/control'), controlOf(arch))
  // Root will own every file, and all users must be able to read them, whatever the builder's umask.
  for (const path of [root, ...globSync(join(root, '**'))]) chmodSync(path, statSync(path).mode & 0o100 ? 0o755 : 0o644)
  // Chromium's sandbox needs this where user namespaces are denied, as on Ubuntu 24.04.
  chmodSync(join(root, 'opt/Tender/chrome-sandbox'), 0o4755)
  symlinkSync('../../opt/Tender/resources/bin/tender', place('usr/bin/tender'))
  symlinkSync('../../opt/Tender/tender-desktop', place('usr/bin/tender-desktop'))
}

function controlOf(arch: string): string {
  return `Package: tender
Version: ${project.version.replace('-', '~')}
Architecture: ${arch}
Maintainer: The Tender contributors
Section: devel
Priority: optional
Depends: ${[...OLDEST_LIBRARIES, ...ELECTRON_PACKAGES].join(', ')}
Recommends: git, libnotify4, xdg-utils, fonts-dejavu-core
Description: Terminal panes for coding agents
 ${project.description}.
`
}
