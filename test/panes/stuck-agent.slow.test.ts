import { writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { shows, testApp } from '../app/fixtures/test-app.ts'
import { writeProgram } from '../support/programs.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'

test('an agent that stands still with no prompt needs you until it has one, and one that is loading does not', async () => {
  const bin = tempFolder('b')
  writeProgram(
    bin,
    'claude',
    String.raw`if (args.includes('--verbose')) setInterval(() => print('\rLoading ' + Date.now()), 1000)
    else { console.log('Unable to connect to the service.'); readLine(); console.log('────\n> \n────'); stay() }`,
  )
  const [HOME, PATH] = [tempFolder('h'), bin + delimiter + process.env.PATH]
  writeFileSync(join(HOME, '.bash_profile'), `PATH='${PATH}'\n`)
  const app = await testApp({ variables: { HOME, PATH } })
  const loading = await app.open(app.agents.specOf('claude', ['--verbose']))
  await shows(loading, 'Loading')
  const stuck = await app.open(app.agents.specOf('claude'))
  await until(() => stuck.view.agent.state === 'needs-you')
  expect([stuck.view.agent.message, loading.view.agent.state]).toEqual(['Unable to connect to the service.', null])
  stuck.write('\r', true)
  await until(() => stuck.view.agent.state === null)
})
