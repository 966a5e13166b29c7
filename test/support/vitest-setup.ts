import { afterAll, beforeEach } from 'vitest'
import { cleanUp, pendingSteps } from './clean-up.ts'
import { type Env, hermeticEnv } from './hermetic-env.ts'
import { tempFolder } from './temp-folder.ts'

function replaceEnv(env: NodeJS.ProcessEnv): void {
  for (const name of Object.keys(process.env)) if (!name.startsWith('VITEST')) delete process.env[name]
  Object.assign(process.env, env)
}

// Each file gets its own home and temporary folder, so that it is safe to run by itself, outside the test gate.
const original = { ...process.env }
const folder = tempFolder()
const temporary: Env = { TMPDIR: folder, TEMP: folder, TMP: folder }
replaceEnv(hermeticEnv(temporary))

beforeEach(({ onTestFinished }) => {
  const keep = pendingSteps()
  onTestFinished(() => cleanUp(keep))
})

afterAll(() => cleanUp().finally(() => replaceEnv(original)))
