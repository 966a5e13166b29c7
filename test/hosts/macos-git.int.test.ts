import { join } from 'node:path'
import { expect, test } from 'vitest'
import { macosHost } from '../../src/main/hosts/macos/macos-host.ts'
import { isPosix } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { install } from './stand-ins/systems.ts'

test.runIf(isPosix)("a Mac's git is not taken while it is only the stub that offers to install one", async () => {
  const root = tempFolder()
  const stub = install(root, 'usr/bin/git', '')
  const other = install(root, 'opt/bin/git', '')
  const find = (...folders) =>
    macosHost({ root }).which('git', { PATH: folders.map((one) => join(root, one)).join(':') })
  install(root, 'usr/bin/xcode-select', 'exit 2')
  expect([await find('usr/bin'), await find('usr/bin/', 'opt/bin')]).toEqual([null, other])
  // An upgrade of macOS can delete the tools and leave their path.
  install(root, 'usr/bin/xcode-select', `echo '${root}/tools'`)
  expect(await find('usr/bin')).toBe(null)
  install(root, 'tools/usr/bin/git', '')
  expect(await find('usr/bin', 'opt/bin')).toBe(stub)
})
