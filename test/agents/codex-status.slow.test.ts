// Real Codex with its default settings, but for the loopback model, in a new worktree that it does not trust.
import { describe, expect, test } from 'vitest'
import { lastExchangeOf } from '../../src/main/app/whole-message.ts'
import { replyTo } from '../../src/main/panes/reply.ts'
import { enter, shows, testApp } from '../app/fixtures/test-app.ts'
import { appInWorktree } from '../app/fixtures/worktree-app.ts'
import { defer } from '../support/clean-up.ts'
import { codexHome } from '../support/codex-home.ts'
import { codexVersions } from '../support/codex-versions.ts'
import { STUB_ANSWER, STUB_TITLE, stubModel } from '../support/stub-model.ts'
import { until } from '../support/until.ts'

const CTRL_SLASH = '\x1f'

/** It has words that a request would have. */
const ANSWER = 'Waiting for you to push.'

async function typedIntoShell(app) {
  const shell = await app.shell()
  // The shared daemon outlives the shell.
  defer(async () => {
    await app.workbench.closePane(shell)
    await app.leftovers.refresh()
    for (const { childId, pid } of app.leftovers.current) await app.call('leftover.stop', { childId, pid })
  })
  enter(shell, '"$TENDER_CODEX"')
  return shell
}

const inOwnPane = (app) => app.open(app.agents.specOf('codex'))

describe.each(codexVersions)('Codex $version', (codex) => {
  const isCurrent = codex.name === 'current'

  test.each([
    ['in its own pane', inOwnPane],
    ['typed into a shell', typedIntoShell],
  ])('%s shows the most urgent of its conversations, from the trust question on', async (_, open) => {
    const model = await stubModel()
    const home = codexHome({ model })
    const app = await appInWorktree({ variables: { ...home.env, TENDER_CODEX: codex.executable } })
    const pane = await open(app)
    const on = (verb, ...rest) => app.tender('pane', verb, pane.id, ...rest)
    const send = async (text) => expect(await on('send', text)).toMatchObject({ code: 0 })
    const is = (state, message = /^/) =>
      until(() => pane.view.agent.state === state && message.test(pane.view.agent.message ?? ''))
    const sees = (text) => until(async () => text.test((await pane.screen.visible()).rows.join('\n')))
    const attention = []
    app.workbench.on('attention', ({ view }) => attention.push(view.agent.state))

    await is('needs-you', /trust.*\?$/i)
    await on('key', 'enter')
    await is(null)
    await send('Hello')
    await is('done', new RegExp(STUB_ANSWER))
    const title = isCurrent ? STUB_TITLE : 'Hello'
    const main = await until(() => pane.view.topic === title && pane.view.conversation)
    expect(main).toEqual({
      agent: 'codex',
      account: { hostId: 'local', path: home.path },
      id: expect.stringMatching(/^[\w-]{36}$/),
    })
    expect(app.workbench.paneWith(main)).toBe(pane)

    const [first, second] = [Promise.withResolvers(), Promise.withResolvers()]
    model.script(first.promise, { text: 'An aside' }, second.promise)
    await send('Take your time')
    await until(() => model.requests.length === 2)
    await is('working')
    const { since } = pane.view
    attention.length = 0
    await send('/side')
    await sees(/Side from main/)
    await send('By the way')
    await sees(/An aside/)
    await expect(replyTo(pane, 'Go ahead')).rejects.toThrow('another conversation')
    expect(await on('close')).toMatchObject({ code: 1, stderr: expect.stringContaining('Its agent is working.') })
    expect([pane.view.since, attention]).toEqual([since, []])

    first.resolve({ shell: 'touch made', needsApproval: true })
    await is('needs-you', /touch made/)
    expect(pane.view).toMatchObject({ conversation: main, topic: title })
    pane.write(CTRL_SLASH, false)
    await sees(/Yes, proceed/)
    await is('needs-you', /touch made/)
    expect((await lastExchangeOf(pane, app.conversations)).dialog).toMatch(/touch made\n+. 1\. Yes, proceed/)
    expect(pane.view).toMatchObject({ conversation: main, topic: title })
    pane.write('\r', true)
    await until(() => model.requests.length === 4)
    await is('working')

    const goToNewConversation = async () => {
      await on('key', 'left')
      await sees(/command center/)
      await on('key', 'n')
      await sees(/^(?!.*(command center|Take your time)).*Ask Codex/s)
    }
    if (isCurrent) {
      await goToNewConversation()
      expect(await on('close')).toMatchObject({ code: 1, stderr: expect.stringContaining('Its agent is working.') })
    }
    attention.length = 0
    second.resolve({ text: ANSWER })
    await is('done', new RegExp(ANSWER))
    expect(new Set(attention)).toEqual(new Set(['done']))

    model.script({ limitedUntil: Math.floor(Date.now() / 1000) + 3600 })
    await send('Once more')
    await is('failed', /usage limit/)

    if (!isCurrent || open !== inOwnPane) return
    const last = Promise.withResolvers()
    model.script(last.promise)
    await send('Take your time again')
    await until(() => model.requests.length === 6)
    await goToNewConversation()
    // Codex gives no sign of this request.
    last.resolve({ shell: 'touch again', needsApproval: true, yieldMs: 250 })
    await is('needs-you', /touch again/)
  })

  test('is no news when it resumes, and says so if it cannot take a turn there', async () => {
    const answer = `${'A long answer. '.repeat(300)}\n\nThe end.`
    const model = await stubModel({ answer })
    const home = codexHome({ model })
    const first = await testApp({ folder: home.project, variables: { ...home.env, TENDER_CODEX: codex.executable } })
    const spec = first.agents.specOf('codex')
    const { id } = await first.open(spec, { prompt: 'Hello' })
    const earlier = first.workbench.pane(id)
    await until(() => earlier.view.agent.state === 'done' && earlier.view.conversation && earlier.view.lastMessage)
    await first.end()
    const { since, message } = earlier.saved.status
    const { conversation } = earlier.view

    const app = await first.restart({ swept: false })
    const pane = app.workbench.pane(id)
    const seen = new Set()
    pane.on('change', () => seen.add(`${pane.view.agent.state} ${pane.view.since} ${pane.view.lastMessage}`))
    app.workbench.on('attention', (one) => one === pane && seen.add('attention'))
    let hasReplayed = isCurrent
    pane.screen.on('signal', ({ type }) => (hasReplayed ||= type === 'notification'))
    app.workbench.startPanes()
    await shows(pane, 'A long answer')
    await until(() => hasReplayed && pane.view.topic)
    expect([[...seen], pane.unseen]).toEqual([[`done ${since} ${message}`], true])
    expect(app.workbench.paneWith(conversation)).toBe(pane)
    expect(await lastExchangeOf(pane, app.conversations)).toMatchObject({ answer })

    // Older versions let two have it open.
    if (!isCurrent) return
    const other = await app.open({
      ...spec,
      options: { ...spec.options, resumeArguments: ['resume', conversation.id] },
    })
    await until(() => other.view.agent.state === 'needs-you')
    expect(other.view.agent.message).toBe('This conversation is open in another app')
  })
})
