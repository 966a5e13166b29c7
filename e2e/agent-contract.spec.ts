// What Tender promises of every agent, in one test. Each is the real one with its default settings, but for sign-in and
// the loopback model. The table of agents in README.md says no more than this shows.
import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { PANE_WORDS } from '../src/shared/words/panes.ts'
import { shellLine } from '../test/support/programs.ts'
import { tempFolder } from '../test/support/temp-folder.ts'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { repository } from '../test/workspaces/fixtures/repository.ts'
import { launchApp, PROMPT } from './support/app.ts'
import { CONTRACT_AGENTS } from './support/contract-agents.ts'
import { emptyBoxesIn } from './support/glyphs.ts'
import { recordNotifications } from './support/notifications.ts'
import { expect as usualExpect, SLOW, test } from './support/test.ts'

// opencode takes most of a minute to reach its first turn on a busy machine.
const expect = usualExpect.configure({ timeout: 120_000 })

const FIRST_PROMPT = '--help with $HOME'

const refused = (reason) => ({ code: 1, stderr: expect.stringContaining(reason) })

for (const agent of CONTRACT_AGENTS) {
  test(`${agent.name} keeps the contract, from a new folder to a resume after a kill`, SLOW, async () => {
    test.slow()
    const user = await agent.user()
    const { model } = user
    const env = tenderEnv(user, user.env)
    const { path: folder } = repository()
    let app = await launchApp(env, folder)
    const notifications = await recordNotifications(app)

    const run = (...args) => tender(args, env, folder)
    const on = (id, verb, ...rest) => run('pane', verb, id, ...rest)
    const does = async (id, verb, ...rest) => expect(await on(id, verb, ...rest)).toMatchObject({ code: 0, stderr: '' })
    const call = (...args) =>
      app.page.evaluate(async ([name, input]) => (await window.tender.call(name, input)).value, args)
    const saved = (name) => readFileSync(join(env.TENDER_DATA_DIR, name), 'utf8')
    const screen = async (id) => (await on(id, 'read')).stdout
    const shows = (id, pattern) => expect.poll(() => screen(id)).toMatch(pattern)
    const view = async (id) => {
      const { panes } = await call('app.state')
      const { agent: status, conversation, ...rest } = panes.find((pane) => pane.id === id)
      return { ...rest, ...status, conversation: conversation?.id ?? null }
    }
    const reaches = (id, expected) =>
      expect
        .poll(() => view(id), { intervals: [100] })
        .toMatchObject(expected)
        .catch(async (error) => {
          throw new Error(`${error.message}\n\nIts screen:\n${(await on(id, 'read', '--lines', '45')).stdout}`)
        })
    const turn = async (id, prompt) => {
      model.script({ text: `Heard ${prompt}` })
      await does(id, 'send', prompt)
      await reaches(id, { state: 'done', message: `Heard ${prompt}`, conversation: expect.any(String) })
    }
    const turnAgainstOptions = async (id, prompt) => {
      if (agent.keyAgainstOptions) await does(id, 'key', agent.keyAgainstOptions)
      await turn(id, prompt)
      expect(agent.optionsInForce.test(user.turns().at(-1))).toBe(!agent.keyAgainstOptions)
    }
    const sidebar = () => app.page.getByRole('navigation', { name: 'Workspaces' })

    await expect(app.page.getByRole('button', { name: `Start ${agent.label}` })).toBeVisible()
    const made = await run('worktree', 'new', 'work', '--json')
    const worktree = JSON.parse(made.stdout).path
    const held = Promise.withResolvers()
    model.script(held.promise, { text: 'It is made' })
    const opening = ['pane', 'open', '--agent', agent.id, `--prompt=${FIRST_PROMPT}`, '--', ...agent.options]
    const own = (await tender(opening, env, worktree)).stdout.trim()

    await test.step('the trust question needs you, takes no words, and holds the first prompt back', async () => {
      // One that asks none goes straight on to its turn.
      if (!agent.trust) return
      await shows(own, agent.trust.question)
      await reaches(own, { state: 'needs-you', message: expect.stringMatching(/trust/i) })
      expect(await on(own, 'send', 'Hello')).toMatchObject(refused('tender pane key'))
      expect(user.turns()).toEqual([])
      await does(own, 'key', ...agent.trust.keys)
    })
    // Gemini CLI stores a theme by itself, and lays its file out anew. Codex counts the notices that it has shown.
    const settings = () =>
      user.settingsFiles.map((path) => readFileSync(path, 'utf8').replace(/\s|,\s*"ui": \{[^}]*\}|\[tui[^]*/g, ''))

    await test.step('a turn is Working, and no removal ends it', async () => {
      await expect.poll(user.turns).toEqual([expect.stringContaining(FIRST_PROMPT)])
      await reaches(own, { state: 'working' })
      await expect(sidebar()).toContainText('Working')
      expect(await run('worktree', 'remove', 'work')).toMatchObject(refused('Its agent is working.'))
    })
    const settingsBefore = settings()

    const shell = (await tender(['pane', 'open'], env, worktree)).stdout.trim()
    await test.step('an approval needs you, notifies, and is answered only by a key', async () => {
      await call('pane.focus', { paneId: shell })
      await app.pane(shell).shows(PROMPT)
      if (agent.selfApproval) {
        await shows(own, agent.selfApproval.shown)
        await call('pane.input', { paneId: own, text: agent.selfApproval.endedBy, kind: 'control' })
        await expect.poll(() => screen(own)).not.toContain(agent.selfApproval.shown)
      }
      const file = join(tempFolder(), 'approved')
      held.resolve({ shell: `touch ${file}`, needsApproval: true })
      await reaches(own, { state: 'needs-you', message: expect.stringMatching(agent.request), topic: agent.title })
      await expect.poll(notifications).toContainEqual({
        title: expect.stringMatching(`^${agent.label} in .*: Needs you$`),
        body: expect.stringMatching(agent.request),
      })
      expect(await on(own, 'send', 'Stop, do not do it')).toMatchObject(refused('tender pane key'))
      await app.page.getByTestId('needs-you').click()
      await expect(app.pane(own).element.locator('textarea')).toBeFocused()
      await shows(own, /Yes|Allow once/)
      await app.page.screenshot({ path: test.info().outputPath('asking.png') })
      await expect.poll(async () => (await call('overview.read', { paneId: own })).dialog).toMatch(/Yes|Allow once/)
      expect((await call('overview.read', { paneId: own })).dialog).toContain(dirname(file))
      // A stray key must not make Tender forget the request.
      await does(own, 'key', '9')
      expect(await on(own, 'send', '')).toMatchObject(refused('tender pane key'))
      expect(existsSync(file)).toBe(false)
      await does(own, 'key', agent.yes)
      await expect(sidebar()).toContainText(/Done.*It is made/)
      expect(existsSync(file)).toBe(true)
      expect(await emptyBoxesIn(app.pane(own))).toBe('')
    })
    await reaches(own, { conversation: expect.any(String) })
    const first = (await view(own)).conversation

    await test.step('a menu takes no words, Ctrl+Z stops nothing, and Shift+Enter breaks a line', async () => {
      const [command, title] = agent.menu
      await does(own, 'send', command)
      await shows(own, title)
      expect(await on(own, 'send', 'Hello')).toMatchObject(refused('tender pane key'))
      await does(own, 'key', 'escape')
      await expect.poll(() => screen(own)).not.toMatch(title)

      for (let presses = 0; presses < agent.pressesToSuspend; presses++) await app.page.keyboard.press('Control+z')
      await does(own, 'send', '1. About', '--no-enter')
      await shows(own, /[>›❯┃]\s+1\. About/)
      await app.page.keyboard.press('Shift+Enter')
      await turn(own, '2. Press enter to confirm')
      expect(user.turns().at(-1)).toContain(String.raw`1. About\n2. Press enter to confirm`)
    })

    await test.step('the Overview replies, and has the whole answer', async () => {
      // Longer than a status's line. Gemini CLI would stop at one that repeats itself.
      const answer = `## Plums\n\n${Array.from({ length: 20 }, () => `- **${crypto.randomUUID()}**\n`).join('')}\nThe end`
      model.script({ text: answer })
      const prompt = '/srv/trees.txt has plums'
      expect(await call('overview.reply', { paneId: own, text: prompt })).toBe('delivered')
      await reaches(own, { state: 'done', message: expect.stringContaining('Plums') })
      await expect.poll(() => call('overview.read', { paneId: own })).toMatchObject({ prompt, answer, dialog: null })
    })

    await test.step('a failed turn is Failed, with its error, and never Done', async () => {
      model.script({ error: 'Out-of-cheese', lasts: true })
      await does(own, 'send', 'damsons')
      expect((await on(own, 'wait', '--for', 'done,failed', '--timeout', '100')).stdout).toContain('failed')
      await reaches(own, { state: 'failed', message: expect.stringContaining('Out-of-cheese') })
    })

    await test.step('a new conversation drops the old title at once, and is followed', async () => {
      await does(own, 'send', agent.newConversation)
      await reaches(own, { topic: null, conversation: null })
      await turnAgainstOptions(own, 'cherries')
      expect((await view(own)).conversation).not.toBe(first)
    })

    await test.step('typed into a shell in the same folder, it has a status and a conversation of its own', async () => {
      await does(shell, 'send', shellLine(user.program, ...agent.options))
      await shows(shell, agent.isUp)
      await turnAgainstOptions(shell, 'pears')
      await reaches(shell, { agentId: agent.id, topic: expect.any(String) })
    })

    const before = [await view(own), await view(shell)].map(({ conversation }) => conversation)
    await test.step('the app is killed in the middle of a turn', async () => {
      expect(new Set(before).size).toBe(2)
      model.script(new Promise(() => {}))
      await does(own, 'send', 'never answered')
      await expect.poll(() => user.turns().at(-1)).toContain('never answered')
      await expect.poll(() => JSON.parse(saved('under-way.json')).turns).toHaveLength(1)
      await expect.poll(() => before.every((id) => saved('workbench.json').includes(id))).toBe(true)
      process.kill(app.pid, 'SIGKILL')
      await app.exited
      app = await launchApp(env)
      await expect(app.page.getByTestId('interrupted').getByText(agent.label)).toHaveCount(1)
    })

    await test.step('one click continues that turn, and the model has its prompt', async () => {
      model.script({ text: 'Went on' })
      await app.page.getByRole('button', { name: 'Continue the turn' }).click()
      await reaches(own, { state: 'done', message: 'Went on' })
      expect(user.turns().at(-1)).toMatch(/never answered.*Go on where|Go on where.*never answered/s)
      await expect(app.page.getByTestId('interrupted')).toHaveCount(0)
    })

    await test.step('each pane resumes its own conversation, with its options and without its first prompt', async () => {
      await reaches(shell, { banners: [{ kind: 'resume-offer' }] })
      await call('pane.act', { paneId: shell, action: { type: 'accept-offer' } })
      for (const [id, word] of [
        [own, 'cherries'],
        [shell, 'pears'],
      ]) {
        await reaches(id, { agentId: agent.id, topic: expect.any(String) })
        // A restored shell shows the last run's screen too.
        await expect.poll(async () => (await screen(id)).split(PANE_WORDS.past).at(-1)).toContain(`Heard ${word}`)
        await turn(id, `after ${word}`)
        const request = user.turns().at(-1)
        const heard = ['cherries', 'pears'].filter((fruit) => request.includes(`Heard ${fruit}`))
        expect([heard, request.includes(FIRST_PROMPT)]).toEqual([[word], false])
        expect(request).toMatch(agent.optionsInForce)
      }
      const listed = JSON.parse((await run('pane', 'list', '--json')).stdout)
      expect([own, shell].map((id) => listed.find((pane) => pane.id === id))).toMatchObject(
        before.map((conversation) => ({ agent: agent.id, status: 'done', conversation })),
      )
    })

    await test.step("a quit keeps both conversations, and the agent's settings are as they were", async () => {
      await app.terminate()
      for (const id of before) expect(saved('workbench.json')).toContain(id)
      expect(settings()).toEqual(settingsBefore)
    })
  })
}
