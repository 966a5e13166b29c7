import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { codexHome } from '../../support/codex-home.ts'
import { ageLease } from '../../support/codex-index.ts'
import { codexVersions, currentCodex } from '../../support/codex-versions.ts'
import { watchedCodex } from '../../support/recovery.ts'
import { stubModel, userTexts } from '../../support/stub-model.ts'
import { tender, tenderEnv } from '../../support/tender.ts'
import { makeReady, wedge } from '../../support/wedge.ts'
import { runAsUser } from '../doctor/fixtures/faults.ts'
import { conversationFiles } from '../doctor/fixtures/used-home.ts'

test.each(codexVersions)(
  'Codex $version: a stand-by in the copy of a wedged home, and its hand-back, leave the original alone',
  async (codex) => {
    const model = await stubModel()
    const original = codexHome({ conversations: 210, model })
    await wedge(original, { codex })
    const path = `${original.path} copy`
    cpSync(original.path, path, { recursive: true })
    const env = tenderEnv(original, { CODEX_HOME: path, TENDER_CODEX: codex.binary })
    const before = conversationFiles(original)
    const [resumed, archived] = original.conversations
    const run = (...args) => tender(args, env, original.project)
    const resume = ['--', 'exec', '--skip-git-repo-check', 'resume', resumed.id]
    expect(await run('codex', '--now', ...resume, 'On the stand-by')).toMatchObject({ code: 0 })
    expect(await run('codex', '--now', '--', 'archive', archived.id)).toMatchObject({ code: 0 })
    expect(conversationFiles(original)).toEqual(before)

    ageLease({ database: join(path, 'state_5.sqlite') }, 0)
    // Old Codex cannot correct the path of the archived one, so it too needs the index set aside.
    const command = /mkdir -p .*/.exec((await run('recover')).stderr)?.[0]
    expect(conversationFiles(original)).toEqual(before)
    await runAsUser({ env }, command)
    expect(await run('codex', ...resume, 'Afterwards')).toMatchObject({ code: 0 })
    expect(userTexts(model.requests.at(-1))).toContain('On the stand-by')
    expect(conversationFiles(original)).toEqual(before)
  },
)

test('a Codex that has not shown its index is kept from the original too', async () => {
  const failOnEmptyHome = "if (args.includes('skills.bundled.enabled=false')) process.exit(1)"
  const { executable } = watchedCodex(currentCodex, failOnEmptyHome, { onEmptyHome: true })
  const original = codexHome({ conversations: 1, model: await stubModel() })
  await makeReady(original)
  const path = `${original.path} copy`
  cpSync(original.path, path, { recursive: true })
  const env = tenderEnv(original, { CODEX_HOME: path, TENDER_CODEX: executable })
  const [before, { id }] = [conversationFiles(original), ...original.conversations]
  const args = ['codex', '--', 'exec', '--skip-git-repo-check', 'resume', id, 'Astray']
  const outcome = await tender(args, env, original.project)
  expect(conversationFiles(original)).toEqual(before)
  expect(outcome).toMatchObject({ code: 1, stderr: expect.stringContaining(`is a copy of ${original.path}`) })
})
