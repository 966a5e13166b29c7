// `npm start`: runs `tender open` in this process, as if the user had typed it. With no display it does the main job
// in the terminal, on the user's Codex home or else on the demo's.
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { runCli } from '../launcher/cli.js'
import { electronCommand } from '../launcher/electron.js'
import { hasDisplay } from './display.ts'
import { installingPackages } from './install-packages.js'
import { hangUpWithNpm } from './lifetime.js'
import { userEnvironment } from './user-environment.ts'

hangUpWithNpm()
process.chdir(process.env.INIT_CWD ?? '.')

const env = userEnvironment(process.env)
for (const name of Object.keys(process.env)) delete process.env[name]
Object.assign(process.env, env)

const codexHome = env.CODEX_HOME || join(homedir(), '.codex')

if (hasDisplay) {
  await runCli(['open', ...process.argv.slice(2)], () => installingPackages(electronCommand))
} else if (existsSync(codexHome)) {
  console.error(`There is no display, so the window cannot open. Running "tender recover" on ${codexHome}.`)
  await runCli(['recover'])
} else {
  console.error(`There is no display for the window, and no Codex home at ${codexHome} to recover. Playing the demo.`)
  await import('./demo.ts')
}
