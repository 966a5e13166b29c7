import { globSync } from 'node:fs'
import { join } from 'node:path'
import { listPackage } from '@electron/asar'
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses'
import { describe, expect, test } from 'vitest'
import { tenderEnv } from '../../scripts/qa/attach.ts'
import { damage, givingUp, recovery } from '../../scripts/qa/scenes.ts'
import { run } from '../support/child.ts'
import { codexHome } from '../support/codex-home.ts'
import { threadCount } from '../support/codex-index.ts'
import { wedge } from '../support/wedge.ts'

const installs = process.env.TENDER_TEST_INSTALLS
const onSystemNode = (file) => ['env', `PATH=${process.env.TENDER_TEST_USER_PATH}`, join(installs, file)]
const packaged = onSystemNode('package/resources/bin/tender')

async function statesOf(scene, tender) {
  const states = []
  await scene(tender, async (state) => states.push(state))
  return states
}

describe.each([
  ['the Linux package', packaged],
  ['a copy installed from the npm tarball', onSystemNode('tarball/bin/tender')],
  ['a copy installed from a git URL', onSystemNode('git/bin/tender')],
])('%s', (_, tender) => {
  test('recovers a wedged home with `tender recover`', async () => {
    const home = codexHome({ conversations: 210 })
    await wedge(home, { leaseSecondsLeft: 0 })
    const [file, ...args] = tender
    expect(await run(file, [...args, 'recover'], { env: tenderEnv(home) })).toMatchObject({ code: 0 })
    expect(threadCount(home)).toBe(210)
  })

  test('recovers a wedged home in the window, where a prompt is then answered', async () => {
    expect(await statesOf(recovery, tender)).toEqual(['wedged', 'recovering', 'recovered'])
  })
})

describe('the Linux package', () => {
  test('shows that it has given up on a Codex that always fails', async () => {
    expect(await statesOf(givingUp, packaged)).toEqual(['gave-up'])
  })

  test('shows a damaged index, and leaves it as it is', async () => {
    expect(await statesOf(damage, packaged)).toEqual(['damaged'])
  })

  test('holds the built app and its two native modules, and nothing else', () => {
    const wanted = /^\/(package\.json|out(\/.*)?|node_modules(\/(better-sqlite3|node-pty)(\/.*)?)?)$/
    const files = listPackage(join(installs, 'package/resources/app.asar'), { isPack: false })
    expect(files.filter((file) => !wanted.test(file))).toEqual([])
    expect(globSync(join(installs, 'package/resources/app.asar.unpacked/node_modules/**/*.node'))).toHaveLength(2)
  })

  test('cannot be debugged or extended through Node', async () => {
    const fuses = await getCurrentFuseWire(join(installs, 'package/tender-desktop'))
    expect(String.fromCharCode(fuses[FuseV1Options.EnableNodeCliInspectArguments])).toBe('0')
    expect(String.fromCharCode(fuses[FuseV1Options.EnableNodeOptionsEnvironmentVariable])).toBe('0')
    expect(String.fromCharCode(fuses[FuseV1Options.OnlyLoadAppFromAsar])).toBe('1')
  })
})
