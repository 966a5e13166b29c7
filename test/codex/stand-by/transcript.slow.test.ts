import { expect, it } from 'vitest'
import { conversationPrefixIn, resolveConversation } from '../../../src/main/agents/codex/conversation-id.ts'
import { codexCommand } from '../../../src/main/codex/recovery/codex-command.ts'
import { handBackNotices } from '../../../src/shared/codex/words/stand-by.ts'
import { testRun } from '../../process/fixtures/test-run.ts'
import { threadIds } from '../../support/codex-index.ts'
import { currentCodex } from '../../support/codex-versions.ts'
import { watchedCodex } from '../../support/recovery.ts'
import { until } from '../../support/until.ts'
import { REWINDABLE } from './fixtures/codex-client.ts'
import { wedgedScene } from './fixtures/scene.ts'
import { inTerminal } from './fixtures/terminal-ui.ts'

it.each(['before', 'after'])(
  'shows the first turn after Esc Esc and a move, with the index back %s the rewind',
  async (back) => {
    const scene = await wedgedScene(currentCodex)
    const { gate, standBys, home } = scene
    const start = { cwd: scene.fixture.project, pane: true }
    const standBy = await standBys.create(gate)
    const pane = inTerminal(codexCommand(gate, { ...start, args: [], standBy }))
    const prefix = await until(() => conversationPrefixIn(pane.seen.title))
    await pane.say('first thought')
    await pane.say('regretted thought')
    if (back === 'before') await scene.recover()
    await pane.rewindTo('regretted thought')
    await pane.say(', mended')
    if (back === 'after') await scene.recover()
    const id = await resolveConversation(await testRun(), home, prefix, standBy)
    await pane.kill()
    await standBys.release(standBy)

    const [report] = await standBys.handBack(home)
    const moved = inTerminal(codexCommand(gate, { ...start, args: ['resume', await standBys.resumable(home, id)] }))
    await moved.shows(/› first thought[^]*› regretted thought, mended/)
    expect(moved.screen().split('› regretted thought')).toHaveLength(2)
    expect(report).not.toHaveProperty('shortTranscripts')
    expect(threadIds(scene.fixture)).toHaveLength(3 + report.forks.length)
  },
)

it('keeps the transcript of one that was archived too', async () => {
  const scene = await wedgedScene(currentCodex)
  await scene.recover()
  const user = await scene.onStandBy()
  const id = await user.begin('one', REWINDABLE)
  await user.rewind(id, 'regretted')
  await user.say(id, 'two')
  await user.on(id, 'archive')
  await user.finish()

  const [report] = await scene.standBys.handBack(scene.home)
  expect([handBackNotices(report), scene.row(id).archived]).toEqual([[], 1])
  const real = await scene.onReal()
  await real.on(id, 'unarchive')
  await real.on(id, 'resume')
  expect(await real.transcript(id)).toEqual(['one', 'two'])
})

it('says so where Codex does not read the earlier turns', async () => {
  // Stands in for a version that has no such call.
  const filter = `sed -u '/lastTurnId/s,thread/fork,thread/unknown,' | '${currentCodex.binary}' "$@"`
  const prelude = `become('/bin/bash', '-c', ${JSON.stringify(filter)}, 'bash', ...args)`
  const scene = await wedgedScene(currentCodex, { executable: watchedCodex(currentCodex, prelude).executable })
  await scene.recover()
  const user = await scene.onStandBy()
  const id = await user.begin('one', REWINDABLE)
  await user.rewind(id, 'regretted')
  await user.finish()

  const [report] = await scene.standBys.handBack(scene.home)
  expect(handBackNotices(report)).toMatchObject([{ kind: 'short-transcript', advice: expect.stringContaining(id) }])
})
