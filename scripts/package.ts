// `npm run package`: builds this system's installers into dist/. Its arguments go to electron-builder.
import { join } from 'node:path'
import { ensureRuntime } from '../launcher/electron.js'
import { packageRoot } from '../launcher/runtime-folder.js'
import { installingPackages } from './install-packages.js'
import { runScript, runStep } from './lifetime.js'
import { packageOnCompat } from './package-on-compat.js'

function build(args: string[], env: NodeJS.ProcessEnv = {}): Promise<number> {
  const builder = join(packageRoot, 'node_modules/electron-builder/cli.js')
  const options = { cwd: packageRoot, env: { ...env, ...process.env } }
  return runStep(process.execPath, [builder, '--publish=never', ...args, ...process.argv.slice(2)], options)
}

await runScript(async () =>
  (await installingPackages(ensureRuntime)).kind === 'official' ? build([]) : packageOnCompat(build),
)
