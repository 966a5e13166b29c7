// Codex makes a name up for a conversation that has none in its index, and stores it just as it stores the user's.
import { globSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { readNameList } from '../../../src/main/codex/labels/read-labels.ts'
import { syncLabels } from '../../../src/main/codex/labels/sync-labels.ts'
import { codexCommand } from '../../../src/main/codex/recovery/codex-command.ts'
import { handBackNotices } from '../../../src/shared/codex/words/stand-by.ts'
import { writeIndex } from '../../support/codex-index.ts'
import { codexVersions, currentCodex } from '../../support/codex-versions.ts'
import { STUB_ANSWER, STUB_TITLE } from '../../support/stub-model.ts'
import { until } from '../../support/until.ts'
import { makeReady } from '../../support/wedge.ts'
import { REWINDABLE } from './fixtures/codex-client.ts'
import { indexOf, wedgedScene } from './fixtures/scene.ts'
import { inTerminal } from './fixtures/terminal-ui.ts'

const OWN = 'My own name'

/** A conversation with a turn and the user's name on the real index. */
async function named() {
  const scene = await wedgedScene(currentCodex)
  const { standBys, gate, home, fixture } = scene
  await scene.recover()
  const real = await scene.onReal()
  const id = await real.begin('one', REWINDABLE)
  await real.on(id, 'name/set', { name: OWN })
  await real.exit()

  /** Codex's terminal UI on a stand-by. Tender is told the id, or is not, as when the user takes it from the picker. */
  async function open(how: 'by its id' | 'from the picker') {
    const standBy =
      how === 'by its id' ? (await standBys.createToResume(gate, id)).standBy : await standBys.create(gate)
    const ui = inTerminal(codexCommand(gate, { args: ['resume', id], cwd: fixture.project, standBy, pane: true }))
    await ui.shows(STUB_ANSWER)
    const isCalled = (name) => until(() => ui.seen.title.endsWith(name))
    return {
      ...ui,
      isCalled,
      async rename(name) {
        ui.press(`\x1b[200~/rename ${name}\x1b[201~`)
        await ui.shows(`/rename ${name}`)
        ui.press('\r')
        await isCalled(name)
      },
      finish: () => ui.kill().then(() => standBys.release(standBy)),
    }
  }

  /** Hands back, and gives the name in the real index, the latest in Codex's list, and what the user is told. */
  async function outcome() {
    const reports = await standBys.handBack(home)
    expect(reports.filter(({ kept }) => kept)).toEqual([])
    const notices = reports.flatMap(handBackNotices).map(({ headline, advice }) => `${headline} ${advice}`)
    return [scene.row(id).name, (await readNameList(home)).get(id), ...notices]
  }
  const rebuild = () => writeIndex(fixture, 'UPDATE threads SET name = NULL')
  return { scene, id, open, outcome, rebuild }
}

describe.each(['has the name', 'has lost the name in a rebuild'])('where the real index %s', (index) => {
  it('a conversation that is resumed by its id has its name on the stand-by, and afterwards', async () => {
    const { open, outcome, rebuild } = await named()
    if (index !== 'has the name') rebuild()
    const ui = await open('by its id')
    await ui.say('two')
    expect(ui.seen.title).toContain(OWN)
    await ui.finish()
    expect(await outcome()).toEqual([OWN, OWN])
  })

  it('one from the picker gets its name back, and the user is told of both', async () => {
    const { open, outcome, rebuild } = await named()
    if (index !== 'has the name') rebuild()
    const ui = await open('from the picker')
    await ui.say('two')
    await ui.isCalled(STUB_TITLE)
    await ui.finish()
    expect(await outcome()).toEqual([OWN, OWN, expect.stringMatching(`${OWN}.*${STUB_TITLE}`)])
  })
})

it('a made-up name is not put back as the one that a rebuild has lost', async () => {
  const { scene, open, outcome } = await named()
  await syncLabels(scene.recovery, scene.home)
  const ui = await open('from the picker')
  await ui.say('two')
  await ui.isCalled(STUB_TITLE)
  for (const file of globSync(join(scene.home.path, 'state_5.sqlite*'))) rmSync(file)
  await makeReady(scene.fixture)
  await syncLabels(scene.recovery, scene.home)
  await ui.finish()
  expect(await outcome()).toEqual([OWN, OWN, expect.stringMatching(`${OWN}.*${STUB_TITLE}`)])
})

it.each([
  ['by its id', 'after'],
  ['from the picker', 'after'],
  ['from the picker', 'before'],
] as const)('a name arrives that the user gives one resumed %s, %s a turn', async (how, when) => {
  const { open, outcome } = await named()
  const ui = await open(how)
  if (when === 'before') await ui.rename('Renamed')
  await ui.say('two')
  if (when === 'after') await ui.isCalled(how === 'by its id' ? OWN : STUB_TITLE).then(() => ui.rename('Renamed'))
  await ui.finish()
  expect(await outcome()).toEqual(['Renamed', 'Renamed'])
})

it('the name that Tender gave the stand-by does not replace a later one on the real index', async () => {
  const { scene, id, open, outcome } = await named()
  await (await open('by its id')).finish()
  const real = await scene.onReal()
  await real.on(id, 'name/set', { name: 'Later' })
  await real.exit()
  expect(await outcome()).toEqual(['Later', 'Later'])
})

it('a conversation from the picker that is rewound keeps its name, and its fork is called after that', async () => {
  const { scene, id, open, outcome, rebuild } = await named()
  rebuild()
  const ui = await open('from the picker')
  await ui.say('two')
  await ui.isCalled(STUB_TITLE)
  await ui.rewindTo('two')
  await ui.finish()
  expect((await outcome()).slice(0, 2)).toEqual([OWN, OWN])
  expect(scene.row(await scene.standBys.resumable(scene.home, id)).name).toBe(`After rewind: ${OWN}`)
})

it.each(codexVersions)(
  'one in the older format keeps its name on Codex $version, until it is renamed',
  async (codex) => {
    const scene = await wedgedScene(codex)
    await scene.recover()
    const real = await scene.onReal()
    for (const id of scene.ids) await real.on(id, 'name/set', { name: OWN })
    await real.exit()
    for (const id of scene.ids) {
      const user = await scene.onStandBy((await scene.standBys.createToResume(scene.gate, id)).standBy)
      expect((await user.on(id, 'resume')).thread.name).toBe(OWN)
      await user.say(id, 'more')
      if (id === scene.ids[1]) await user.on(id, 'name/set', { name: 'Renamed' })
      await user.finish()
    }
    await scene.standBys.handBack(scene.home)
    expect(scene.ids.map((id) => scene.row(id).title)).toEqual([OWN, 'Renamed'])
  },
)

// Codex 0.146.0 does this now and then, when the renaming closely follows a turn.
it.each(codexVersions)('a renaming arrives although Codex $version has written over the title', async (codex) => {
  const scene = await wedgedScene(codex)
  const [id] = scene.ids
  const user = await scene.onStandBy()
  await user.on(id, 'resume')
  await user.on(id, 'name/set', { name: 'Renamed' })
  await user.exit()
  writeIndex(indexOf(user.standBy), 'UPDATE threads SET title = first_user_message')
  await scene.standBys.release(user.standBy)
  await scene.recover()
  writeIndex(scene.fixture, 'UPDATE threads SET title = ?', OWN)
  await scene.standBys.handBack(scene.home)
  expect(scene.ids.map((one) => scene.row(one).title)).toEqual(['Renamed', OWN])
})

it('a made-up name arrives for a conversation that had none', async () => {
  const scene = await wedgedScene(currentCodex)
  const standBy = await scene.standBys.create(scene.gate)
  const ui = inTerminal(codexCommand(scene.gate, { args: [], cwd: scene.fixture.project, standBy, pane: true }))
  await ui.shows('stub default')
  await ui.say('one')
  await until(() => ui.seen.title.endsWith(STUB_TITLE))
  await ui.kill()
  await scene.standBys.release(standBy)
  await scene.recover()
  expect((await scene.standBys.handBack(scene.home)).flatMap(handBackNotices)).toEqual([])
  const [[id]] = await readNameList(scene.home)
  expect(scene.row(id).name).toBe(STUB_TITLE)
})
