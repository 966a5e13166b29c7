import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { enter, shows, testApp } from '../app/fixtures/test-app.ts'
import { OTHER_AGENTS } from '../support/other-agents.ts'
import { node, typed, writeProgram } from '../support/programs.ts'
import { isWindows } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'

const endOf = (pane) => until(() => pane.state === 'ended' && pane.view.phase)

function install(app, name, source) {
  mkdirSync(join(app.env.HOME, 'bin'), { recursive: true })
  writeProgram(join(app.env.HOME, 'bin'), name, source)
}

test.each(OTHER_AGENTS)(
  '%s is offered once it is on the login PATH, and a start that fails names its cause',
  async (id) => {
    const HOME = tempFolder()
    // Windows has no login shell, and gives a program the user's whole PATH however it was started.
    const app = await testApp({ variables: { HOME, ...(isWindows && { PATH: `${HOME}\\bin;${process.env.PATH}` }) } })
    writeFileSync(join(HOME, '.bash_profile'), 'PATH=$HOME/bin:/usr/bin:/bin')
    const offered = async () => (
      await app.call('agent.find-installed'),
      app.agents.offers.filter(({ isFound }) => isFound)
    )
    expect(await offered()).toEqual([])
    const pane = await app.open(app.agents.specOf(id))
    expect(await endOf(pane)).toEqual({ kind: 'not-started', cause: `${id} was not found, or is not executable.` })

    install(
      app,
      id,
      String.raw`print('\x1b[31mError: Node 22 is needed\x1b[0m\n'); printNumbers(1, 3000); process.exitCode = 7`,
    )
    expect(await offered()).toMatchObject([{ id, icon: expect.any(String) }])
    pane.start()
    expect((await endOf(pane)).cause).toMatch(/ended at once. Exited with status 7.\nError: Node 22 is needed$/)
    install(app, id, '')
    pane.start()
    expect((await endOf(pane)).cause).toMatch(/status 0.\nIt printed nothing.$/)
  },
)

test('a profile has variables, resume arguments and ~/, and a correction reaches its pane', async () => {
  const first = await testApp()
  install(
    first,
    'mine',
    `console.log('[' + args.join(' ') + ']', process.env.PLACE ?? '')
    if (args[0] === '--lost') process.exit(2)
    readLine()`,
  )
  const profile = { id: 'claude', name: 'Mine', command: ['~/bin/mien'], variables: { PLACE: '~/a b' } }
  const save = (app, change) =>
    app.call('app.save-settings', { ...app.preferences.settings, profiles: [{ ...profile, ...change }] })
  await save(first, {})
  const pane = await first.open(first.agents.specOf('claude'), { prompt: '~/hi' })
  expect((await endOf(pane)).cause).toContain(join(first.env.HOME, 'bin', 'mien'))

  const corrected = { name: 'Ours', command: [join(first.env.HOME, 'bin', 'mine')] }
  await save(first, { ...corrected, command: ['~/bin/mine'], resumeArguments: ['--lost'] })
  await shows(pane, `[~/hi] ${join(first.env.HOME, 'a b')}`)
  expect(pane.view.title).toBe('Ours')

  await save(first, { ...corrected, resumeArguments: ['--lost'] })
  const app = await first.restart()
  const restored = app.workbench.pane(pane.id)
  expect(await endOf(restored)).toMatchObject({ kind: 'not-resumed', cause: expect.stringContaining('[--lost]') })
  await save(app, { ...corrected, resumeArguments: ['--continue'] })
  await shows(restored, '[--continue]')
})

test("opencode's variable is left to a user who has set it", async () => {
  const app = await testApp({ variables: { OPENCODE_TUI_CONFIG: '/own.json' } })
  await shows(await app.command(node("console.log('is', process.env.OPENCODE_TUI_CONFIG)")), 'is /own.json')
})

test('a resume that fails in a shell is offered again, until an agent runs there', async () => {
  const first = await testApp()
  const pane = await first.shell()
  const speak = (keys) => typed(`report('idle:${keys}'); stay()`)
  enter(pane, speak('app=opencode:session=ses_old'))
  await until(() => pane.saved.guest)
  const app = await first.restart()
  const shell = app.workbench.pane(pane.id)
  await until(() => shell.view.banners.length > 0)
  await app.call('pane.act', { paneId: pane.id, action: { type: 'accept-offer' } })
  await shows(shell, /command not found|is not recognized/)
  await until(() => shell.view.banners.length > 0)
  expect(shell.saved.guest).toMatchObject({ agent: 'opencode', resume: 'ses_old' })
  enter(shell, speak('app=opencode:session=ses_new'))
  await until(() => shell.saved.guest.resume === 'ses_new')
})
