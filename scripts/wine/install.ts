// Fetches Wine and the Windows binaries into .runtime. It needs nothing from node_modules, and changes nothing in the
// system, so it can run beside any other step.
import { SetUpError } from '../../launcher/runtime-folder.js'
import { runScript } from '../lifetime.js'
import { ensurePackage } from '../windows-packages.ts'
import { windowsPackages } from './packages.ts'
import { ensureWine } from './root.ts'

await runScript(async () => {
  if (process.platform !== 'linux' || process.arch !== 'x64') throw new SetUpError('The Wine tier needs Linux on x64.')
  const outcomes = await Promise.allSettled([ensureWine(), ...windowsPackages.map(ensurePackage)])
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason
  return 0
})
