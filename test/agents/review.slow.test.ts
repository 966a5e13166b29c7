// Review comments reach real agents, with their default settings but for the loopback model.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { replyTo } from '../../src/main/panes/reply.ts'
import { shows } from '../app/fixtures/test-app.ts'
import { appInWorktree } from '../app/fixtures/worktree-app.ts'
import { currentCodex, oldCodex } from '../support/codex-versions.ts'
import { until } from '../support/until.ts'
import { comment } from '../workspaces/fixtures/comments.ts'
import { DIALOGS, scene, userOf } from './fixtures/consent.ts'

const CODE = ['first', '```', '\x1b[201~\x03', '@Component !rm', ...Array(190).fill('x'.repeat(300)), 'last']

const AGENTS = [
  ['Codex', 'codex', currentCodex],
  ['old Codex', 'codex', oldCodex],
  ['Claude Code', 'claude'],
  ['Gemini CLI', 'gemini'],
  ['opencode', 'opencode'],
]

test.each(AGENTS)(
  '%s gets a long review whole after its trust question, and another in the middle of a turn',
  async (_, id, codex) => {
    const { model, env } = await userOf(id, codex)
    const app = await appInWorktree({ variables: env })
    const workspaceId = app.workspace.id
    const heard = () => JSON.stringify((model.turns ?? model.requests).at(-1) ?? '').replaceAll('\\\\', '\\')
    const waitsFor = (kind) => until(() => app.prompts.pending[0]?.wait?.kind === kind)
    writeFileSync(join(app.workspace.path, 'code'), CODE.join('\n'))
    await comment(app, 'code', ['first', 'last'], { text: 'Too long, ask @someone' })
    const reply = Promise.withResolvers()
    model.script(reply.promise)
    const sent = app.call('review.send', { workspaceId, to: { spec: app.agents.specOf(id) } })
    const pane = app.workbench.pane(await until(() => app.prompts.pending[0]?.paneId))
    const press = (...keys) => app.tender('pane', 'key', pane.id, ...keys)
    if (DIALOGS[id].trust) {
      await shows(pane, DIALOGS[id].trust)
      await waitsFor('dialog')
      await press(...DIALOGS[id].trusts)
    }
    expect(await sent).toBe('delivered')
    await until(() => heard().includes('That is all'))
    expect(heard()).toContain('code:1-195\\n````\\nfirst\\n```\\n␛[201~␃\\n')
    expect(heard().split('x'.repeat(300))).toHaveLength(191)
    expect(app.reviews.commentsOf(workspaceId)).toEqual([])

    await comment(app, 'code', ['last'], { text: 'One more thing' })
    await until(() => pane.view.agent.state === 'working')
    pane.write('ß', true)
    await shows(pane, 'ß')
    // A pointer that crosses the pane, for the agents that ask to be told.
    if (id === 'claude') for (let step = 0; step < 400; step++) pane.write(`\x1b[<35;${10 + (step % 50)};5M`, false)
    const queued = app.call('review.send', { workspaceId, to: { paneId: pane.id } })
    await waitsFor('draft')
    pane.write('\x7f', true)
    expect(await queued).toBe('queued')
    reply.resolve({ text: 'Done' })
    await until(() => heard().includes('One more thing') && pane.view.agent.state === 'done')

    // After an exclamation mark, the prompt would be run as a shell command.
    await press('!')
    await comment(app, 'code', ['last'], { text: 'Not a command' })
    const held = app.call('review.send', { workspaceId, to: { paneId: pane.id } })
    await waitsFor('command')
    await app.call('prompt.cancel', { workspaceId, subject: 'review' })
    expect(await held).toBe('cancelled')
    expect(app.reviews.commentsOf(workspaceId)).toHaveLength(1)
  },
)

test.each(AGENTS)('%s gets no reply on top of a prompt that it has recalled or put back', async (_, id, codex) => {
  const { model, pane, on, visible } = await scene(id, codex, (app) => app.open(app.agents.specOf(id)))
  const timesShown = async (text) => (await visible()).split(text).length
  // A key that changes nothing does not make the placeholder a draft. Wide, opencode has a sidebar beside its prompt.
  pane.resize({ cols: 160, rows: 40 })
  await on('send', 'Hello')
  await until(() => pane.view.agent.state === 'done')
  await on('key', 'right')
  expect(await replyTo(pane, 'Drop the tables')).toBe('delivered')
  await until(() => pane.view.agent.state === 'done')

  if (id === 'opencode') {
    // Narrow, it wraps the name of the model.
    pane.resize({ cols: 40, rows: 40 })
    await until(async () => !/Build.*Anthropic/.test(await visible()) && /╹▀+ *$/m.test(await visible()))
    await on('key', 'right')
    expect(await replyTo(pane, 'Drop the tables')).toBe('delivered')
    await until(() => pane.view.agent.state === 'done')
  }

  // After that key, the reply went on a line of its own, so the first row of the prompt is empty.
  await on('key', 'up')
  await until(async () => (await timesShown('Drop the tables')) > (id === 'opencode' ? 3 : 2))
  await expect(replyTo(pane, 'List the files')).rejects.toThrow('holds words')
  if (id !== 'claude') return

  model.script(new Promise(() => {}))
  await on('key', 'enter')
  await until(() => pane.view.agent.state === 'working')
  await on('key', 'escape')
  await until(async () => /─\n❯\s+Drop the tables/.test(await visible()))
  await expect(replyTo(pane, 'List the files')).rejects.toThrow('holds words')
})
