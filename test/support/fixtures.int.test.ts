import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { run } from './child.ts'
import { codexHome } from './codex-home.ts'
import { ageLease, backfillRow, threadCount, threadIds } from './codex-index.ts'
import { codexVersions } from './codex-versions.ts'
import { STUB_ANSWER, stubModel, userTexts } from './stub-model.ts'
import { makeReady, wedge } from './wedge.ts'

describe.each(codexVersions)('Codex $version', (codex) => {
  test('is wedged at its first checkpoint, and finishes once the lease has ended', async () => {
    const home = codexHome({ conversations: 210 })
    await wedge(home, { codex })
    expect(backfillRow(home)?.status).toBe('running')
    expect(backfillRow(home)?.last_watermark).toContain(home.conversations[199]?.id)
    expect(threadCount(home)).toBe(200)

    ageLease(home, 0)
    await makeReady(home, { codex })
    expect(threadIds(home)).toEqual(home.conversations.map(({ id }) => id))
  })

  test('is wedged on an empty home too', async () => {
    const home = codexHome()
    await wedge(home, { codex })
    expect(backfillRow(home)).toMatchObject({ status: 'running', last_watermark: null })
  })

  test('runs the command that the stub model asks for, and prints its answer', async () => {
    const model = await stubModel()
    const home = codexHome({ model })
    model.script({ shell: 'mkdir made' })
    const args = ['exec', '--skip-git-repo-check', '--sandbox', 'danger-full-access', 'Make a file']
    const { stdout } = await run(process.execPath, [codex.executable, ...args], { env: home.env, cwd: home.project })
    expect(stdout).toContain(STUB_ANSWER)
    expect(existsSync(join(home.project, 'made'))).toBe(true)
    expect(model.requests.map((request) => userTexts(request).at(-1))).toEqual(['Make a file', 'Make a file'])
  })
})
