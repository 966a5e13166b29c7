// A stand-in for Claude Code, since the real one is this slow only on a busy machine.
import { expect, test } from 'vitest'
import { enter, shows, testApp } from '../app/fixtures/test-app.ts'
import { shellLine, writeProgram } from '../support/programs.ts'
import { isPosix } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'

test.runIf(isPosix)('a typed agent that withdraws its status is followed for as long as it runs', async () => {
  const claude = writeProgram(
    tempFolder(),
    'claude',
    `const say = (state) => report(state + ':app=claude-code')
    say('idle')
    process.stdin.once('data', () => {
      say('clear')
      setTimeout(() => {
        say('idle')
        console.log('next screen')
        process.stdin.once('data', () => (say('clear'), process.exit()))
      }, 1500)
    })`,
  )
  const app = await testApp({ folder: tempFolder() })
  const pane = await app.shell()
  const guest = () => pane.watchers.find((watcher) => watcher.guest)?.guest
  // The shell does not get the terminal back, so only the agent's own end tells.
  enter(pane, `${shellLine(claude)}; sleep 600`)
  const first = await until(guest)
  enter(pane, '')
  await shows(pane, 'next screen')
  expect(guest() === first).toBe(true)
  enter(pane, '')
  await until(() => !guest())
})
