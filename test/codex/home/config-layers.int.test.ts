import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join, win32 } from 'node:path'
import { expect, it, vi } from 'vitest'
import { readIndexSetting } from '../../../src/main/codex/home/config-layers.ts'
import { linuxHost } from '../../../src/main/hosts/linux/linux-host.ts'
import { defer } from '../../support/clean-up.ts'
import { legalName } from '../../support/systems.ts'
import { tempFolder } from '../../support/temp-folder.ts'

/** A host whose whole file system is a temporary folder that holds `files`. */
function hostWith(files, system = {}) {
  const root = tempFolder()
  const outsidePath = (path) => join(root, legalName(path.replaceAll('\\', '/')))
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(outsidePath(path)), { recursive: true })
    writeFileSync(outsidePath(path), text)
  }
  return { ...linuxHost, outsidePath, realPath: async (path) => path, userHome: async () => '/user', ...system }
}

const settingOf = (files, choices = {}) => readIndexSetting(hostWith(files), {}, '/home', choices)
const DB = 'sqlite_home = "db"\n'
const trust = (folder, level = 'trusted') => `projects."${folder}".trust_level = "${level}"\n`

it('lets each layer win over those below it, and counts a relative folder from its own file', async () => {
  const files = { '/home/config.toml': trust('/repo'), '/repo/.git/HEAD': '' }
  const choices = { cwd: '/repo/sub', profile: 'work', sqliteOverride: undefined }
  const add = (path) => settingOf(Object.assign(files, { [path]: DB + (files[path] ?? '') }), choices)
  const standing = { logFolder: null, logOverridden: false, overridden: false, pinnedBy: null, problem: null }
  const chosen = { ...standing, overridden: true }
  expect(await settingOf(files, choices)).toEqual({ ...standing, folder: null })
  expect(await add('/etc/codex/config.toml')).toEqual({ ...standing, folder: '/etc/codex/db' })
  expect(await add('/home/config.toml')).toEqual({ ...standing, folder: '/home/db' })
  expect(await add('/home/work.config.toml')).toEqual({ ...chosen, folder: '/home/db' })
  expect(await add('/repo/.codex/config.toml')).toEqual({ ...chosen, folder: '/repo/.codex/db' })
  expect(await add('/repo/sub/.codex/config.toml')).toEqual({ ...chosen, folder: '/repo/sub/.codex/db' })
  choices.sqliteOverride = 'typed'
  expect(await settingOf(files, choices)).toEqual({ ...chosen, folder: '/repo/sub/typed' })
  for (const pinnedBy of ['/etc/codex/managed_config.toml', '/etc/codex/requirements.toml']) {
    expect(await add(pinnedBy)).toEqual({ ...standing, folder: '/etc/codex/db', pinnedBy })
  }
})

it.each([
  ['is not trusted', '', { '/p/.git/HEAD': '' }, null],
  ['is marked untrusted inside a trusted one', trust('/') + trust('/p', 'untrusted'), { '/.git/HEAD': '' }, null],
  ['lies above the folder, with no repository', trust('/p'), {}, null],
  ['lies above another repository', trust('/p'), { '/p/sub/.git/HEAD': '' }, null],
  ['has a marker of its own', `project_root_markers = [".hg"]\n${trust('/p')}`, { '/p/.hg/x': '' }, '/p/.codex/db'],
  ['is a worktree of a trusted one', trust('/m'), { '/p/.git': 'gitdir: /m/.git/worktrees/p\r\n' }, '/p/.codex/db'],
])('follows Codex for a project that %s', async (_, config, more, folder) => {
  const files = { '/home/config.toml': config, '/p/.codex/config.toml': DB, ...more }
  expect((await settingOf(files, { cwd: '/p/sub' })).folder).toBe(folder)
})

it('names the line of whichever layer is broken, and still sees a pin', async () => {
  expect((await settingOf({ '/home/p.config.toml': '\n= x' }, { profile: 'p' })).problem).toContain(
    '/home/p.config.toml, line 2',
  )
  expect(await settingOf({ '/home/config.toml': '= x', '/etc/codex/requirements.toml': DB })).toMatchObject({
    problem: expect.stringContaining('/home/config.toml, line 1'),
    pinnedBy: '/etc/codex/requirements.toml',
  })
})

it.each(['D:\\Data\\OpenAI\\Codex\\requirements.toml', 'C:\\home\\managed_config.toml'])(
  'on Windows, sees a pin in %s',
  async (file) => {
    const host = hostWith({ [file]: DB }, { path: win32 })
    expect((await readIndexSetting(host, { PROGRAMDATA: 'D:\\Data' }, 'C:\\home', {})).pinnedBy).toBe(file)
  },
)

it('on macOS, sees a pin that device management has set', async () => {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin')
  defer(() => platform.mockRestore())
  const file = '/Library/Managed Preferences/com.openai.codex.plist'
  const exec = async (_, args) => {
    if (!args.includes('requirements_toml_base64')) throw new Error('No value at that key path')
    return `${btoa('sqlite_home = "~/db"')}\n`
  }
  const setting = await readIndexSetting(hostWith({ [file]: '' }, { exec }), {}, '/home', {})
  expect(setting).toMatchObject({ folder: '/user/db', pinnedBy: file, problem: null })
})
