import { globSync, readFileSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { warnOfRetention } from '../../src/main/app/retention.ts'
import { Shutdown } from '../../src/main/process/shutdown.ts'
import { recordedAccount } from '../conversations/fixtures/accounts.ts'
import { AGENT_PROGRAMS } from '../support/other-agents.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { testApp } from './fixtures/test-app.ts'

test('conversations near their deletion are counted once, and a click changes the one setting', async () => {
  const variables = { CLAUDE_CONFIG_DIR: tempFolder(), GEMINI_CLI_HOME: tempFolder() }
  const [claude, gemini] = [
    recordedAccount('claude', variables.CLAUDE_CONFIG_DIR),
    recordedAccount('gemini', join(variables.GEMINI_CLI_HOME, '.gemini')),
  ].map(({ path }) => path)
  const [claudeSettings, geminiSettings] = [claude, gemini].map((path) => join(path, 'settings.json'))
  let app = await testApp({ variables })
  async function warningsAtAge(days: number) {
    const time = new Date(Date.now() - days * 86_400_000)
    for (const cwd of [claude, gemini])
      for (const name of globSync('**/*.jsonl', { cwd })) utimesSync(join(cwd, name), time, time)
    await app.agents.findInstalled(app.run.hosts.local, { ...app.env, PATH: AGENT_PROGRAMS })
    await warnOfRetention(app, new Shutdown(app.run.log, () => {}))
    return app.messages.current
  }
  writeFileSync(geminiSettings, '{\n  // Mine\n  "general": { "vimMode": true }\n')
  expect(await warningsAtAge(20)).toEqual([])
  const [ofClaude, ofGemini] = await warningsAtAge(25)
  // A sub-agent's conversation does not count.
  expect(ofClaude.text).toMatch(
    /^Claude Code deletes conversations after 30 days.* 2 of yours are.*\n.*cleanupPeriodDays/,
  )
  expect(ofGemini.text).toMatch(/^Gemini CLI deletes .* 1 of yours is/)

  const accept = ({ id }) => app.call('app.accept-message', { messageId: id })
  await expect(accept(ofGemini)).rejects.toThrow(/was not changed.*line 4/i)
  writeFileSync(geminiSettings, '{\n  // Mine\n  "general": { "vimMode": true }\n}')
  await Promise.all([accept(ofGemini), accept(ofGemini)])
  expect(readFileSync(geminiSettings, 'utf8')).toBe(
    '{\n  // Mine\n  "general": {"sessionRetention": {"enabled":false},  "vimMode": true }\n}',
  )
  await app.call('app.dismiss-message', { messageId: ofClaude.id })
  expect(app.messages.current).toMatchObject([{ text: 'Gemini CLI now keeps your conversations.' }])

  app = await app.restart()
  expect(await warningsAtAge(28)).toEqual([])

  // Another data folder has not been told. Gemini CLI's setting now speaks for itself.
  app = await testApp({ variables })
  const [again, ...others] = await warningsAtAge(28)
  await accept(again)
  expect([JSON.parse(readFileSync(claudeSettings, 'utf8')), others]).toEqual([{ cleanupPeriodDays: 36_500 }, []])
})
