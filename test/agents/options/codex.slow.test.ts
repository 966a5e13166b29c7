import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { typedCodexAgent } from '../../../src/main/agents/codex/typed-codex-agent.ts'
import { enter, shows, testApp } from '../../app/fixtures/test-app.ts'
import { defer } from '../../support/clean-up.ts'
import { codexHome } from '../../support/codex-home.ts'
import { codexVersions, currentCodex } from '../../support/codex-versions.ts'
import { STUB_ANSWER, stubModel, userTexts } from '../../support/stub-model.ts'
import { isPosix } from '../../support/systems.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { until } from '../../support/until.ts'
import { wedge } from '../../support/wedge.ts'
import { acceptOffer, offerIn, saveProfiles } from './fixtures.ts'

const lastRules = (request) =>
  JSON.stringify(request.input)
    .match(/`sandbox_mode` is `[a-z-]+`/g)
    .at(-1)

async function turn(app, model, pane, prompt) {
  await until(() => pane.state === 'running')
  expect(await app.tender('pane', 'send', pane.id, prompt)).toMatchObject({ code: 0 })
  return until(() => model.requests.find((request) => userTexts(request).includes(prompt)))
}

/** The shared daemon outlives its pane. */
async function stopDaemon(app) {
  await app.leftovers.refresh()
  for (const { childId, pid } of app.leftovers.current) await app.call('leftover.stop', { childId, pid })
}

test.each(codexVersions)(
  "Codex $version: a profile's home and options, and -- ARGS, hold after a restart, and the prompt is given once",
  async (codex) => {
    const model = await stubModel()
    const [system, work] = [codexHome(), codexHome({ model })]
    const first = await testApp({ folder: work.project, variables: { ...system.env, TENDER_CODEX: codex.executable } })
    const variables = { CODEX_HOME: work.path }
    await saveProfiles(first, [{ id: 'p', name: 'Work', agent: 'codex', arguments: ['-s', 'read-only'], variables }])
    const opened = await first.tender('pane', 'open', '--agent', 'Work', '--', '-c', 'model=chosen', 'quinces')
    const id = opened.stdout.trim()
    await until(
      () =>
        first.workbench.pane(id).view.agent.state === 'done' && first.workbench.pane(id).saved.resume?.length === 36,
    )

    const app = await first.restart()
    const request = await turn(app, model, app.workbench.pane(id), 'figs')
    expect([request.model, lastRules(request)]).toEqual(['chosen', '`sandbox_mode` is `read-only`'])
    expect(userTexts(request).filter((text) => text === 'quinces')).toHaveLength(1)
    const { words } = await app.run.hosts.local.commandOf(app.workbench.pane(id).process.child.record.leader.pid)
    expect(words.join(' ')).toMatch(/resume \S+ -s read-only -c model=chosen/)
  },
)

test.runIf(isPosix).each(codexVersions)(
  'Codex $version, typed into a shell, is resumed on its own home and with its options',
  async (codex) => {
    const model = await stubModel()
    const [system, work] = [codexHome(), codexHome({ model, name: 'at work' })]
    const first = await testApp({ folder: work.project, variables: system.env })
    const pane = await first.shell()
    // The current Codex leaves the conversation in its daemon.
    const program =
      codex.name === 'current' ? `'${codex.executable}'` : `TENDER_CODEX='${codex.executable}' tender codex --`
    enter(pane, `CODEX_HOME='${work.path}' ${program} -m chosen -s read-only --no-alt-screen quinces`)
    await shows(pane, STUB_ANSWER)
    await until(() => pane.saved.guest?.start.command.length)

    const app = await first.restart()
    defer(() => stopDaemon(app))
    const shell = app.workbench.pane(pane.id)
    expect(await offerIn(shell)).toMatchObject({
      command: expect.stringMatching(/at work'.* resume \S{36} -m chosen -s read-only --no-alt-screen$/),
      missing: null,
    })
    const { start } = shell.saved.guest
    await acceptOffer(app, shell)
    await shows(shell, /still running.*chosen.*Hello from|^(?!.*still running).*Hello from/s)
    const request = await turn(app, model, shell, 'figs')
    expect([request.model, lastRules(request)]).toEqual(['chosen', '`sandbox_mode` is `read-only`'])
    expect(userTexts(request).filter((text) => text === 'quinces')).toHaveLength(1)
    // Tender's own settings for that start are not taken for the user's.
    await until(() => shell.view.agentId === 'codex' && shell.saved.guest?.start.command.length)
    expect(shell.saved.guest.start).toMatchObject({ ...start, omitted: [] })
  },
)

test.runIf(isPosix)(
  'with the shared daemon, a Codex that fails after its first turn resumes with its options, and without its prompt',
  async () => {
    const model = await stubModel()
    const home = codexHome({ model })
    const failing = join(tempFolder('b'), 'codex')
    const script = `#!/bin/sh\n'${currentCodex.binary}' "$@" || exit\ncase "$*" in *quinces) exit 3 ;; esac\n`
    writeFileSync(failing, script, { mode: 0o700 })
    const app = await testApp({ folder: home.project, variables: { ...home.env, TENDER_CODEX: failing } })
    defer(() => stopDaemon(app))
    await app.call('app.save-settings', { ...app.preferences.settings, sharedDaemon: true })
    const pane = await app.open(app.agents.specOf('codex', ['-m', 'chosen', '-s', 'read-only']), { prompt: 'quinces' })
    await until(() => pane.view.agent.state === 'done' && pane.saved.resume?.length === 36)
    await app.tender('pane', 'send', pane.id, '/quit')
    await until(() => pane.state === 'ended')
    expect([pane.view.phase.kind, pane.hasFirstPrompt]).toEqual(['exited', false])

    pane.start()
    const request = await turn(app, model, pane, 'figs')
    expect([request.model, lastRules(request)]).toEqual(['chosen', '`sandbox_mode` is `read-only`'])
    expect(userTexts(request).filter((text) => text === 'quinces')).toHaveLength(1)
  },
)

test('a typed Codex whose index is not ready is resumed by the command that waits at the gate, or not yet', async () => {
  const work = codexHome({ conversations: 4 })
  await wedge(work)
  const app = await testApp({ variables: { TENDER_CODEX: currentCodex.executable } })
  const { beforeResume } = typedCodexAgent(app, app.run.hosts.local)
  const start = { command: ['codex'], arguments: ['--search'], variables: { CODEX_HOME: work.path }, omitted: [] }
  expect(await beforeResume(start, work.project)).toEqual({ ...start, command: ['tender', 'codex', '--'] })
  await expect(beforeResume({ ...start, command: ['firejail', 'codex'] }, work.project)).rejects.toThrow('is not ready')
})
