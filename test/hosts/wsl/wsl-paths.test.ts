import fc from 'fast-check'
import { expect, test } from 'vitest'
import { hostsFrom } from '../../../src/main/hosts/hosts.ts'
import { linuxHost } from '../../../src/main/hosts/linux/linux-host.ts'
import { withoutDrives } from '../../../src/main/hosts/wsl/wsl-paths.ts'

const hosts = hostsFrom(linuxHost, { root: 'C:\\Windows' })
const ubuntu = hosts.get('wsl:ubuntu')

test.each([
  ['\\\\wsl.localhost\\Ubuntu\\home\\zoë\\.codex', '/home/zoë/.codex'],
  ['\\\\WSL$\\UBUNTU\\home\\a b\\', '/home/a b'],
  ['//wsl$/Ubuntu/home/../srv', '/srv'],
  ['\\\\?\\UNC\\wsl.localhost\\Ubuntu\\Srv', '/Srv'],
  ['\\\\wsl$\\Ubuntu', '/'],
])('finds %s in the one host of its distro', (given, path) => {
  expect(hosts.locate(given).path).toBe(path)
  expect(hosts.locate(given).host).toBe(ubuntu)
})

test.each(['C:\\Users\\a', '\\\\server\\wsl$\\a', '\\\\wsl.localhost.example\\a\\b', '/home/a'])(
  'leaves %s local',
  (path) => {
    expect(hosts.locate(path)).toEqual({ host: linuxHost, path })
  },
)

test('refuses a name that no distro can have, and any distro where there is no WSL', () => {
  expect(() => hosts.locate('\\\\wsl$\\--shutdown\\a')).toThrow('cannot be reached')
  expect(() => hostsFrom(linuxHost).locate('\\\\wsl$\\Ubuntu\\a')).toThrow('wsl:Ubuntu cannot be reached')
})

test('finds again any path that it gave out', () => {
  const name = fc.stringMatching(/^[a-zA-Zé$ ][\w .$]*$/)
  const property = fc.property(fc.array(name), (names) => {
    const path = `/${names.join('/')}`
    expect(hosts.locate(ubuntu.outsidePath(path))).toEqual({ host: ubuntu, path })
  })
  fc.assert(property, { seed: 3 })
})

test('reaches a mounted Windows drive as the drive', () => {
  expect(['/mnt/c/Users/a', '/mnt/d', '/mnt/wsl'].map(ubuntu.outsidePath)).toEqual([
    'C:\\Users\\a',
    'D:\\',
    '\\\\wsl.localhost\\ubuntu\\mnt\\wsl',
  ])
})

test("does not search the folders of Windows for a distro's program", () => {
  expect(withoutDrives('/usr/bin:/mnt/c/Users/a/AppData/Roaming/npm:/mnt/tools/bin')).toBe('/usr/bin:/mnt/tools/bin')
})
