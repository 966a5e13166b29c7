import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { shows, testApp } from '../app/fixtures/test-app.ts'
import { agentUser } from '../support/other-agents.ts'
import { until } from '../support/until.ts'
import { testFailedStarts, testResuming } from './fixtures/real-agents.ts'

testResuming('claude')
testFailedStarts('claude')

test('a key that is asked for as soon as an approval shows is not lost', async () => {
  const user = await agentUser()
  const app = await testApp({ folder: user.project, variables: user.env })
  const pane = await app.open(app.agents.specOf('claude'))
  user.model.script({ shell: 'touch approved' })
  expect(await app.tender('pane', 'send', pane.id, 'Make it')).toMatchObject({ code: 0 })
  await shows(pane, '1. Yes')
  expect(await app.tender('pane', 'key', pane.id, '1')).toMatchObject({ code: 0 })
  await until(() => existsSync(join(user.project, 'approved')))
})
