import { spawn } from 'node-pty'
import { expect, onTestFinished, test, vi } from 'vitest'
import { testApp } from '../app/fixtures/test-app.ts'
import { isPosix } from '../support/systems.ts'

test.runIf(isPosix)('a job that the system cannot name, as happens on macOS, still counts as a job', async () => {
  const pane = await (await testApp()).shell()
  const sample = spawn('true', [], {})
  await new Promise((resolve) => sample.onExit(resolve))
  const name = vi.spyOn(Object.getPrototypeOf(sample), 'process', 'get').mockReturnValue(undefined)
  onTestFinished(() => name.mockRestore())

  expect(pane.process.shellHasTerminal).toBe(false)
  expect(await pane.process.foregroundJob()).toBe('a program')
})
