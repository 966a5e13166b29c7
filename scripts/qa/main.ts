// `npm run qa [-- PATH]`: walks a packaged build through each state of recovery, and saves a screenshot of each.
// PATH is the build's `tender` command. By default it is that of the last `npm run package`.
import { globSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { SetUpError } from '../../launcher/runtime-folder.js'
import { cleanUp } from '../../test/support/clean-up.ts'
import { runScript, throwIfInterrupted } from '../lifetime.js'
import { damage, givingUp, type Observer, recovery } from './scenes.ts'

const BUILDS = {
  linux: 'dist/linux*-unpacked/resources/bin/tender',
  darwin: `dist/${process.arch === 'arm64' ? 'mac-arm64' : 'mac'}/Tender.app/Contents/Resources/bin/tender`,
}

const saveScreenshot: Observer = async (state, page) => {
  const path = join('test-results', 'qa', `${state}.png`)
  await page.screenshot({ path })
  console.log(`${state}: ${path}`)
  throwIfInterrupted()
}

await runScript(async () => {
  if (process.platform !== 'linux' && process.platform !== 'darwin') {
    throw new SetUpError('The walk needs Linux or macOS. docs/dev/qa.md says how to attach by hand.')
  }
  const tender = process.argv[2] ?? globSync(BUILDS[process.platform])[0]
  if (!tender) throw new SetUpError('There is no packaged build yet. Run "npm run package" first.')
  for (const scene of [recovery, givingUp, damage]) await scene([resolve(tender)], saveScreenshot).finally(cleanUp)
  return 0
})
