import { type CodexHome, codexHome, type HomeOptions } from '../../test/support/codex-home.ts'
import type { Env } from '../../test/support/hermetic-env.ts'
import { tenderEnv } from '../../test/support/tender.ts'
import { type App, launchApp } from './app.ts'

/** The app on a new home, with that home's project open. `env` launches it again on the same data. */
export async function appOnNewHome(
  options: HomeOptions = {},
  extra: Env = {},
): Promise<App & { home: CodexHome; env: Env }> {
  const home = codexHome(options)
  const env = tenderEnv(home, extra)
  return { ...(await launchApp(env, home.project)), home, env }
}
