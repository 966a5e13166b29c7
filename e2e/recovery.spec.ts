import { readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { codexHome } from '../test/support/codex-home.ts'
import { ageLease, backfillRow, threadIds } from '../test/support/codex-index.ts'
import { codexVersions } from '../test/support/codex-versions.ts'
import { writeProgram } from '../test/support/programs.ts'
import { watchedCodex } from '../test/support/recovery.ts'
import { STUB_ANSWER, stubModel } from '../test/support/stub-model.ts'
import { tempFolder } from '../test/support/temp-folder.ts'
import { tenderEnv } from '../test/support/tender.ts'
import { wedge } from '../test/support/wedge.ts'
import { launchApp } from './support/app.ts'
import { expect, test } from './support/test.ts'

for (const codex of codexVersions) {
  test(`a Codex ${codex.version} pane on a wedged home explains, recovers, starts and answers`, async () => {
    const home = codexHome({ conversations: 230, model: await stubModel(), name: 'my дом' })
    await wedge(home, { codex })
    const watched = watchedCodex(codex)
    const env = tenderEnv(home, { TENDER_CODEX: watched.executable })
    const app = await launchApp(env, home.project)
    const pane = await app.newCodex()

    await expect(pane.notice).toHaveAttribute('data-kind', 'waiting')
    await expect(pane.notice).toContainText("Codex's history index was interrupted. Your conversations are safe.")
    await expect(pane.notice).toContainText(/resumes by itself in 1\d:\d\d/)
    await expect(pane.notice).toContainText('200 of 230 conversations')
    await expect(app.page.getByTestId('home-status')).toHaveAttribute('data-state', 'leased')
    expect(watched.startsOnIndex()).toEqual([])

    ageLease(home, 2)
    await pane.prompt('Are you back?')
    await pane.shows(STUB_ANSWER)
    await expect(pane.notice).toHaveCount(0)
    await expect(app.page.getByTestId('home-status')).toHaveAttribute('data-state', 'ready')
    expect(threadIds(home)).toEqual(expect.arrayContaining(home.conversations.map(({ id }) => id)))
    expect(readFileSync(join(env.TENDER_DATA_DIR, 'logs', 'tender.log'), 'utf8')).toContain(
      'Started Codex to finish the index.',
    )
    expect(watched.startsOnIndex().filter((args) => args.includes('app-server'))).toHaveLength(1)
  })

  test(`Codex ${codex.version} typed into a shell gets the notice, and recovery follows`, async () => {
    const home = codexHome({ conversations: 10 })
    await wedge(home, { codex })
    const bin = tempFolder()
    writeProgram(bin, 'codex', `become(process.execPath, ${JSON.stringify(codex.executable)}, ...args)`)
    const app = await launchApp(
      tenderEnv(home, { PATH: bin + delimiter + home.env.PATH, TENDER_CODEX: '' }),
      home.project,
    )
    const pane = await app.newShell()

    // The shared daemon would outlive the test. The text that it causes is in detection.spec.ts.
    await pane.run(codex.name === 'old' ? 'codex' : 'codex --no-daemon')
    await expect(pane.notice).toHaveAttribute('data-kind', 'waiting')
    await expect(pane.notice).toContainText('The database is not damaged')

    ageLease(home, 0)
    await expect(pane.notice).toHaveAttribute('data-kind', 'ready')
    expect(backfillRow(home).status).toBe('complete')
  })
}
