// The test first shows each hazard, as it stands without its remedy, and then that the hand-back removes it.
import { existsSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { threadIds } from '../../support/codex-index.ts'
import { codexVersions, oldCodex } from '../../support/codex-versions.ts'
import { indexOf, wedgedScene } from './fixtures/scene.ts'

describe.each(codexVersions)('Codex $version', (codex) => {
  it('hands back new conversations, archives, names, pins and goals', async () => {
    const scene = await wedgedScene(codex, { conversations: 7, name: 'my "Codex" дом' })
    const [archived, unarchived, named, pinned, aimed, shown, continued] = scene.ids
    const { row, hasLivePath } = scene
    const pin = async (client, id) => {
      await client.on(id, 'read')
      if (codex === oldCodex) return client.on(id, 'metadata/update', { isPinned: true })
      return client.on(id, 'section/move', { sectionId: (await client.call('threadSection/list', {})).data[0].id })
    }
    const isPinned = (id) => Boolean(row(id).is_pinned || row(id).thread_section_id)
    await scene.recover()
    const real = await scene.onReal()
    await real.on(unarchived, 'archive')
    await real.on(shown, 'name/set', { name: 'Named earlier' })
    await real.on(shown, 'goal/set', { objective: 'Set earlier' })
    await pin(real, shown)
    await real.exit()

    const user = await scene.onStandBy()
    const born = await user.begin('born late')
    await user.on(continued, 'resume')
    await user.say(continued, 'added')
    await user.on(archived, 'name/set', { name: 'Done with' })
    await user.on(archived, 'archive')
    await user.on(unarchived, 'unarchive')
    await user.on(named, 'name/set', { name: 'Новое "имя"' })
    await pin(user, pinned)
    await user.on(aimed, 'goal/set', { objective: 'Ship it', status: 'paused', tokenBudget: 500 })
    await user.call('thread/list', {})
    await user.finish()
    expect(threadIds(indexOf(user.standBy))).toContain(shown)
    const state = () => ({
      born: hasLivePath(born),
      archived: hasLivePath(archived) && row(archived).archived === 1 && row(archived).title === 'Done with',
      unarchived: hasLivePath(unarchived) && row(unarchived).archived === 0,
      named: row(named).title === 'Новое "имя"',
      pinned: isPinned(pinned),
      aimed: scene.goals().some((goal) => goal.thread_id === aimed && goal.token_budget === 500),
    })
    const all = (value) => Object.fromEntries(Object.keys(state()).map((hazard) => [hazard, value]))
    expect(state()).toEqual(all(false))

    // Turns are in the file and need no change. Only current Codex notes that there were any.
    const conversations = codex === oldCodex ? 6 : 7
    expect(await scene.standBys.handBack(scene.home)).toMatchObject([{ conversations, forks: [], kept: null }])
    expect(state()).toEqual(all(true))
    expect(existsSync(user.standBy.folder)).toBe(false)
    expect(await scene.heardOnResume(born)).toEqual(['born late'])
    expect(await scene.heardOnResume(continued)).toEqual(['Conversation 6', 'added'])
    // The stand-by had blanks for these.
    expect([row(shown).title, isPinned(shown)]).toEqual(['Named earlier', true])
    expect(scene.goals()).toContainEqual(expect.objectContaining({ thread_id: shown, objective: 'Set earlier' }))
  })
})
