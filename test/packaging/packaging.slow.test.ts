import { existsSync, globSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { koffiBinaryFor } from '../../scripts/windows-packages.ts'
import { APP_ID } from '../../src/main/desktop/app-id.ts'
import { run } from '../support/child.ts'
import { tempFolder } from '../support/temp-folder.ts'

const root = join(import.meta.dirname, '../..')
const require = createRequire(import.meta.url)
// Its loader of configs would keep a cache in the temporary folder.
process.env.JITI_FS_CACHE = 'false'
const { Arch } = require('app-builder-lib')
const config = await require('app-builder-lib/out/util/config/config.js').getConfig(root, null, null)

test.each([
  ['mac', 'darwin'],
  ['win', 'win32'],
  ['linux', 'linux'],
])('a build for %s on this machine packs the native modules of that system alone', (section, platform) => {
  const { getNodeModuleFileMatcher } = require('app-builder-lib/out/fileMatcher.js')
  const { expandMacro } = require('app-builder-lib/out/util/macroExpander.js')
  const expand = (pattern) => expandMacro(pattern, 'arm64', {})
  const isPacked = getNodeModuleFileMatcher(root, 'app', expand, config[section], {
    config,
    debugLogger: {},
  }).createFilter()
  const all = globSync(join(root, 'node_modules/{better-sqlite3,node-pty}/prebuilds/**/*.node'))
  const packed = all.filter((path) => isPacked(path, statSync(path)))
  expect(packed).toEqual(all.filter((path) => path.includes(`${platform}-arm64`)))
  expect(packed.length).toBeGreaterThanOrEqual(2)

  const isAnyPacked = (pattern) =>
    globSync(join(root, 'node_modules', pattern)).some((path) => isPacked(path, statSync(path)))
  for (const script of ['package.json', 'index.cjs', 'src/koffi/index.cjs', 'src/koffi/src/static.cjs'])
    expect(isAnyPacked(`koffi/${script}`)).toBe(platform === 'win32')
  expect(isAnyPacked('@koromix/**/*.node')).toBe(false)
})

// The numbers are those by which a Windows binary names its processor.
test.for([
  ['x64', 0x8664],
  ['arm64', 0xaa64],
])(
  "a build for Windows on %s gets koffi's binary for it, and other builds get none",
  async ([arch, machine], { skip }) => {
    skip(!existsSync(koffiBinaryFor(arch).folder), '`npm run test:slow` fetches it.')
    const { default: afterPack } = await import(join(root, config.afterPack))
    const packedFor = async (electronPlatformName) => {
      const appOutDir = tempFolder()
      await afterPack({ electronPlatformName, arch: Arch[arch], appOutDir })
      return globSync(join(appOutDir, '**/*.*'))
    }
    expect([await packedFor('darwin'), await packedFor('linux')]).toEqual([[], []])
    const files = await packedFor('win32')
    expect(files).toEqual([expect.stringContaining(join('resources', 'koffi', `win32_${arch}`, 'koffi.node'))])
    const binary = readFileSync(files[0])
    expect(binary.readUInt16LE(binary.readUInt32LE(0x3c) + 4)).toBe(machine)
  },
)

test('macOS is told why a program in a pane wants the local network', () => {
  expect(config.mac.extendInfo.NSLocalNetworkUsageDescription).toMatch(/local network/)
})

test('the app has the id that the installer gives its shortcuts', () => {
  expect(APP_ID).toBe(config.appId)
})

test('NSIS compiles the additions to the installer, with the command in it', async () => {
  const folder = tempFolder()
  const script = `Unicode true
    SetCompress off
    OutFile tender-setup.exe
    !define BUILD_RESOURCES_DIR "${join(root, config.directories.buildResources)}"
    !include "${join(root, config.nsis.include)}"
    Section
      WriteUninstaller "$INSTDIR\\uninstall.exe"
      !insertmacro customInstall
    SectionEnd
    Section Uninstall
      !insertmacro customUnInstall
    SectionEnd`
  writeFileSync(join(folder, 'setup.nsi'), script)
  expect(await run('makensis', ['-WX', '-V2', 'setup.nsi'], { cwd: folder })).toMatchObject({
    code: 0,
    stdout: '',
    stderr: '',
  })
  const command = readFileSync(join(root, 'packaging/windows/tender.cmd'))
  expect(readFileSync(join(folder, 'tender-setup.exe')).includes(command)).toBe(true)
})
