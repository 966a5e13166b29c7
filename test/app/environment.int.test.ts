import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { bash } from '../support/programs.ts'
import { isPosix } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { enter, shows, testApp } from './fixtures/test-app.ts'

describe.runIf(isPosix)("a pane's environment", () => {
  test('has a UTF-8 locale where there was none, as from the Dock', async () => {
    const pane = await (await testApp({ variables: { LANG: '' } })).shell()
    enter(pane, 'word=日本é; echo "length ${#word}"')
    expect(await shows(pane, /^length \d+/m)).toContain('length 3')
  })

  test("has the locale of the user's profile, and not that one", async () => {
    const HOME = tempFolder()
    writeFileSync(join(HOME, '.bash_profile'), 'export LC_CTYPE=POSIX\n')
    const pane = await (await testApp({ variables: { LANG: '', HOME } })).command(bash('echo "[$LANG $LC_CTYPE]"'))
    expect(await shows(pane, ']')).toContain('[ POSIX]')
  })

  test('names the shell that runs in SHELL', async () => {
    const app = await testApp({ variables: { SHELL: '/bin/sh' } })
    await app.call('app.save-settings', { ...app.preferences.settings, shell: 'bash' })
    const pane = await app.shell()
    enter(pane, 'echo "shell $SHELL."')
    expect(await shows(pane, /^shell .*\./m)).toMatch(/^shell \/.*\/bash\./m)
  })

  test('still has `tender` after the system has deleted the old files in its temporary folder', async () => {
    const app = await testApp()
    const pane = await app.shell()
    for (const entry of readdirSync(await app.run.scratch.folder(), { recursive: true, withFileTypes: true }))
      if (entry.isFile()) rmSync(join(entry.parentPath, entry.name))
    enter(pane, 'tender task list; echo "status $?"')
    expect(await shows(pane, /^status \d/m)).toContain('This workspace has no tasks.')

    await app.end()
    expect(readdirSync(join(app.run.dataFolder, 'scratch'))).toEqual([])
  })
})
