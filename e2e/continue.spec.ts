import { globSync, readFileSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { recordedAccount } from '../test/conversations/fixtures/accounts.ts'
import { codexHome } from '../test/support/codex-home.ts'
import { agentUser } from '../test/support/other-agents.ts'
import { stubModel, userTexts } from '../test/support/stub-model.ts'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { launchApp } from './support/app.ts'
import { checkBothSizes, checkScreen } from './support/screens.ts'
import { expect, SLOW, test } from './support/test.ts'

test(
  'at a usage limit the work goes on in a second home, and then in Claude Code, which is kept from deleting old conversations',
  SLOW,
  async () => {
    test.slow()
    const [user, model, workModel] = [await agentUser(), await stubModel(), await stubModel()]
    const [home, work] = [codexHome({ model }), codexHome({ model: workModel, name: 'Work' })]
    for (const { path } of [home, work])
      writeFileSync(join(path, 'config.toml'), `projects.${JSON.stringify(user.project)}.trust_level = "trusted"\n`, {
        flag: 'a',
      })
    const claude = recordedAccount('claude', join(user.env.HOME, '.claude')).path
    const old = new Date(Date.now() - 25 * 86_400_000)
    for (const file of globSync(join(claude, '**/*.jsonl'))) utimesSync(file, old, old)
    const env = tenderEnv(user, { CODEX_HOME: home.path, CLAUDE_CODE_MAX_RETRIES: '0' })
    writeFileSync(
      join(env.TENDER_DATA_DIR, 'homes.json'),
      JSON.stringify({ version: 1, homes: [{ id: 'w', name: 'Work', hostId: 'local', path: work.path }] }),
    )
    const app = await launchApp(env, user.project)
    const { page } = app
    const dialog = page.getByRole('dialog', { name: 'Continue elsewhere' })
    const goOn = () => app.newPane(() => dialog.getByRole('button', { name: 'Continue', exact: true }).click())

    await expect(page.getByText('2 of yours are near that age')).toBeVisible()
    await checkScreen(app, 'retention')
    await page.getByRole('button', { name: 'Keep them' }).click()
    await expect(page.getByText('Claude Code now keeps your conversations.')).toBeVisible()
    expect(JSON.parse(readFileSync(user.settingsFiles[0], 'utf8'))).toEqual({
      cleanupPeriodDays: 36_500,
      permissions: { ask: ['Bash'] },
    })
    await page.getByRole('button', { name: 'Dismiss' }).click()

    model.script({ shell: 'echo planted' }, { limitedUntil: Math.floor(Date.now() / 1000) + 7200 })
    const first = await app.newCodex()
    await first.prompt('Plant the apples')
    const toWork = first.notice.getByRole('button', { name: /Codex on Work.*no ChatGPT sign-in/ })
    await expect(toWork).toBeVisible()
    await expect(first.notice.getByRole('button', { name: /Codex on System/ })).toHaveCount(0)
    await checkScreen(app, 'limit-offers')
    expect([workModel.requests, user.model.turns]).toEqual([[], []])
    const originals = () => globSync(join(home.path, 'sessions/**/*.jsonl')).map((file) => readFileSync(file, 'utf8'))
    await expect.poll(() => originals().join()).toContain('usage_limit_exceeded')
    const before = originals()

    const atReset = first.notice.getByRole('button', { name: 'Continue at the reset' })
    await atReset.click()
    await expect(first.notice).toContainText('Waiting for the usage limit to reset at')
    await checkBothSizes(app, 'at-reset')
    await first.notice.getByRole('button', { name: 'Cancel' }).click()
    await expect(atReset).toBeVisible()

    workModel.script({ text: 'Apples planted at work' })
    await toWork.click()
    await expect(dialog).toContainText('The model gets every turn')
    await checkScreen(app, 'continue-elsewhere')
    const second = await goOn()
    await second.shows('Apples planted at work')
    await expect(second.notice).toHaveCount(0)
    expect(userTexts(workModel.requests[0]).filter((text) => !text.startsWith('<'))).toEqual([
      'Plant the apples',
      'Go on where this was cut off.',
    ])

    // The second account runs out too. What it was given goes on with what it added.
    workModel.script({ limitedUntil: Math.floor(Date.now() / 1000) + 3600 })
    await second.prompt('Pick the pears')
    await expect(second.notice.getByRole('button', { name: /Codex on System.*usage limit until/ })).toBeVisible()
    await second.notice.getByRole('button', { name: /Claude Code/ }).click()
    await expect(dialog).toContainText('told to read a transcript')
    await page.evaluate((paneId) => window.tender.call('continuation.at-reset', { paneId }), second.id)
    await expect(second.notice).toHaveAttribute('data-kind', 'continuation')
    const reading = Promise.withResolvers()
    user.model.script(reading.promise, { text: 'Pears picked by Claude' })
    const third = await goOn()
    // Work that has gone on elsewhere is not continued here too.
    await expect(second.notice).toHaveAttribute('data-kind', 'usage-limit')
    await expect.poll(() => user.model.turns.length).toBe(1)
    const [, file] = /Its transcript is in (\S+\.md)/.exec(user.model.turns[0])
    reading.resolve({ tool: 'Read', input: { file_path: file } })
    await third.shows('Pears picked by Claude')
    expect(user.model.turns.at(-1)).toMatch(/Plant the apples.*echo planted.*Apples planted at work.*Pick the pears/)
    expect(originals()).toEqual(before)

    // Any agent's pane makes the offer, and only at a limit.
    await expect(third.notice).toHaveCount(0)
    user.model.script({ error: 'Too much', status: 429, lasts: true })
    await tender(['pane', 'send', third.id, 'Water the plums'], env)
    await expect(third.notice.getByRole('button', { name: /Gemini CLI/ })).toBeVisible()
    await expect(third.notice.getByRole('button', { name: /Claude Code/ })).toHaveCount(0)
    await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(640, 420))
    await checkScreen(app, 'limit-offers-small')
  },
)
