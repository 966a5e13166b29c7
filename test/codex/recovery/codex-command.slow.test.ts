import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { conversationPrefixIn, resolveConversation } from '../../../src/main/agents/codex/conversation-id.ts'
import { codexCommand } from '../../../src/main/codex/recovery/codex-command.ts'
import { approachGate } from '../../../src/main/codex/recovery/start-gate.ts'
import { testRun } from '../../process/fixtures/test-run.ts'
import { codexHome } from '../../support/codex-home.ts'
import { threadIds, writeIndex } from '../../support/codex-index.ts'
import { codexVersions, currentCodex, oldCodex } from '../../support/codex-versions.ts'
import { locateIn, openTestRecovery } from '../../support/recovery.ts'
import { STUB_ANSWER, stubModel, userTexts } from '../../support/stub-model.ts'
import { until } from '../../support/until.ts'
import { wedgedScene } from '../stand-by/fixtures/scene.ts'
import { inTerminal } from '../stand-by/fixtures/terminal-ui.ts'

const FOCUS_IN = '\x1b[I'

async function passGate(codex, fixture) {
  const recovery = await openTestRecovery({ executable: codex.binary })
  const home = await locateIn(recovery, fixture)
  return async () => {
    const gate = await approachGate(recovery, home, { retry: true })
    await gate.opened()
    return gate
  }
}

it.each(codexVersions)(
  'runs Codex $version embedded, and has it tell its conversation and the end of a turn',
  async (codex) => {
    const fixture = codexHome({ conversations: 2, model: await stubModel() })
    const gate = await (await passGate(codex, fixture))()
    const pane = inTerminal(codexCommand(gate, { args: [], cwd: fixture.project, pane: true }))
    const run = await testRun()
    const prefix = await until(() => conversationPrefixIn(pane.seen.title))
    expect(await resolveConversation(run, gate.home, prefix)).toBeNull()

    pane.press(FOCUS_IN)
    await pane.say('a question')
    expect(pane.seen.notifications).toEqual([STUB_ANSWER])
    expect(await until(() => resolveConversation(run, gate.home, prefix))).toBe(threadIds(fixture)[2])
    await expect(resolveConversation(run, gate.home, fixture.conversations[0].id.slice(0, 29))).rejects.toThrow(
      'More than one',
    )
    expect(existsSync(join(fixture.path, 'app-server-control'))).toBe(false)
  },
)

it('names no index for the shared daemon, nor one that it cannot read', async () => {
  const fixture = codexHome()
  const pass = await passGate(currentCodex, fixture)
  const start = { args: ['hi'], cwd: fixture.project }
  expect(codexCommand(await pass(), start).args).toEqual(['-c', `sqlite_home=${JSON.stringify(fixture.path)}`, 'hi'])
  expect(codexCommand(await pass(), { ...start, sharedDaemon: true, pane: true }).args).toEqual(['hi'])
  writeIndex(fixture, "UPDATE backfill_state SET status = 'novel'")
  expect(codexCommand(await pass(), start).args).toEqual(['hi'])
})

it(`starts six Codex ${oldCodex.version} at once on an empty home`, async () => {
  const fixture = codexHome()
  const pass = await passGate(oldCodex, fixture)
  const starts = Array.from({ length: 6 }, async () => {
    const { seen } = inTerminal(codexCommand(await pass(), { args: [], cwd: fixture.project, pane: true }))
    await until(() => seen.exited || conversationPrefixIn(seen.title))
    return seen.exited
  })
  expect(await Promise.all(starts)).toEqual(Array(6).fill(false))
})

it("brings what was typed around Esc Esc on a stand-by to the model, from plain Codex's own picker", async () => {
  const scene = await wedgedScene(currentCodex)
  const { gate, standBys, home, fixture } = scene
  const standBy = await standBys.create(gate)
  const pane = inTerminal(codexCommand(gate, { args: [], cwd: fixture.project, standBy, pane: true }))
  const prefix = await until(() => conversationPrefixIn(pane.seen.title))
  await pane.say('first thought')
  await scene.recover()
  await pane.say('regretted thought')
  await pane.rewindTo('regretted thought')
  await pane.say(', mended')
  const id = await resolveConversation(await testRun(), home, prefix, standBy)
  await pane.kill()
  await standBys.release(standBy)

  const [{ forks }] = await standBys.handBack(home)
  expect(forks).toMatchObject([{ from: id }])
  const plain = inTerminal(codexCommand(gate, { args: ['resume'], cwd: fixture.project, pane: true }))
  await plain.shows(new RegExp(`›.*${forks[0].name}`))
  plain.press('\r')
  await until(() => forks[0].to.startsWith(conversationPrefixIn(plain.seen.title) ?? '?'))
  await plain.say('last thought')
  const heard = userTexts(scene.model.requests.at(-1)).filter((text) => !text.startsWith('<'))
  expect(heard).toEqual(['first thought', 'regretted thought, mended', 'last thought'])
})
