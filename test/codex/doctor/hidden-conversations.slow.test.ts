import { renameSync } from 'node:fs'
import { beforeAll, beforeEach, describe, expect, it } from 'vitest'
import { codexVersions } from '../../support/codex-versions.ts'
import { userTexts } from '../../support/stub-model.ts'
import { until } from '../../support/until.ts'
import { inTerminal } from '../stand-by/fixtures/terminal-ui.ts'
import * as faults from './fixtures/faults.ts'
import { type Copy, type UsedHome, usedHome } from './fixtures/used-home.ts'

describe.each(codexVersions)('Codex $version', (codex) => {
  let used: UsedHome
  let home: Copy
  beforeAll(async () => void (used = await usedHome(codex)))
  beforeEach(() => void (home = used.fresh()))

  /** Opens a hidden conversation in Codex's terminal UI with the finding's arguments, and goes on with it. */
  async function expectToGoOn({ conversations }, cwd = home.project): Promise<void> {
    const { resumeArguments } = conversations.find(({ id }) => id === home.ids.paginated)
    const args = [...(codex.name === 'old' ? [] : ['--no-daemon']), ...resumeArguments]
    const terminal = inTerminal({ file: codex.binary, args, cwd, env: home.env })
    await terminal.shows('second')
    terminal.press('\x1b[200~going on\x1b[201~')
    await terminal.shows('going on')
    const asked = home.model.requests.length
    terminal.press('\r')
    const request = await until(() => home.model.requests[asked])
    expect(userTexts(request).filter((text) => !text.startsWith('<'))).toEqual(['first', 'second', 'going on'])
    await terminal.kill()
  }

  it('moved-project: lists the conversations, which resume in the new folder', async () => {
    const renamed = `${home.project} 2`
    renameSync(home.project, renamed)
    faults.editConfig(home, (text) => text.replace(home.project, renamed))
    const { code, findings } = await home.doctor()
    expect([code, findings]).toMatchObject([0, [{ kind: 'moved-project', count: 6, paths: [home.project] }]])
    await expectToGoOn(findings[0], renamed)
  })

  it('other-provider: with the old provider gone, a fork goes on with every turn', async () => {
    faults.switchProvider(home)
    const { code, findings } = await home.doctor()
    expect([code, findings]).toMatchObject([1, [{ kind: 'other-provider', count: 6 }]])
    await expectToGoOn(findings[0])
  })

  it('other-provider: with the old provider kept, only a Codex whose picker hides them has the finding', async () => {
    faults.switchProvider(home, { keepOld: true })
    const { kinds, findings } = await home.doctor()
    const args = [...(codex.name === 'old' ? [] : ['--no-daemon']), 'resume', '--all']
    const picker = inTerminal({ file: codex.binary, args, cwd: home.project, env: home.env })
    await picker.shows(codex.name === 'old' ? 'No sessions yet' : 'Conversation 0')
    await picker.kill()
    expect(kinds).toEqual(codex.name === 'old' ? { 'other-provider': 'warning' } : {})
    if (codex.name === 'old') await expectToGoOn(findings[0])
  })
})
