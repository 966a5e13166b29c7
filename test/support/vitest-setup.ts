import { readdirSync } from 'node:fs'
import { afterAll, beforeEach, expect, vi } from 'vitest'
import { cleanUp, defer, pendingSteps } from './clean-up.ts'
import { hermeticEnv } from './hermetic-env.ts'
import { tempFolder } from './temp-folder.ts'
import { fileEnd } from './vitest-runner.ts'

function replaceEnv(env: NodeJS.ProcessEnv): void {
  for (const name of Object.keys(process.env)) if (!name.startsWith('VITEST')) delete process.env[name]
  Object.assign(process.env, env)
}

// Each file gets its own home and temporary folder, so that it is safe to run by itself, outside the test gate.
const original = { ...process.env }
const folder = tempFolder()
defer(() => expect(readdirSync(folder), 'files left in the temporary folder').toEqual([]))
replaceEnv(hermeticEnv({ TMPDIR: folder, TEMP: folder, TMP: folder }))

beforeEach(({ onTestFinished }) => {
  const keep = pendingSteps()
  onTestFinished(() => cleanUp(keep))
})

fileEnd.endTestFile = () => {
  delete fileEnd.endTestFile
  // In a shared process, a stubbed variable would otherwise be restored in the next file.
  vi.unstubAllEnvs()
  return cleanUp().finally(() => replaceEnv(original))
}

afterAll(fileEnd.endTestFile)
