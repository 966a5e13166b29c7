import { codexHome } from '../test/support/codex-home.ts'
import { currentCodex } from '../test/support/codex-versions.ts'
import { watchedCodex } from '../test/support/recovery.ts'
import { STUB_ANSWER, stubModel } from '../test/support/stub-model.ts'
import { tenderEnv } from '../test/support/tender.ts'
import { makeReady } from '../test/support/wedge.ts'
import { launchApp } from './support/app.ts'
import { checkScreen } from './support/screens.ts'
import { expect, SLOW, test } from './support/test.ts'

test('a Codex that Tender does not understand is "not checked", and its pane starts', SLOW, async () => {
  const home = codexHome({ conversations: 2, model: await stubModel() })
  await makeReady(home)
  const refuses =
    "if (args.includes('app-server')) { console.error('error: unrecognized subcommand'); process.exit(2) }"
  const { executable } = watchedCodex(currentCodex, refuses, { onEmptyHome: true })
  const app = await launchApp(tenderEnv(home, { TENDER_CODEX: executable }), home.project)
  const pane = await app.newCodex()
  await pane.prompt('Are you there?')
  await pane.shows(STUB_ANSWER)
  const status = app.page.getByTestId('home-status')
  await expect(status).toContainText('not checked')
  await status.click()
  await expect(app.page.getByRole('dialog').locator('[data-kind=unsupported]')).toContainText('unrecognized subcommand')
  await checkScreen(app, 'not-checked')
})
