import fc from 'fast-check'
import { expect, test } from 'vitest'
import { childIdIn, parseListeningSockets, parseStat } from '../../../src/main/hosts/linux/proc-formats.ts'

const SEEDED = { seed: 22 }

function stat({ pid = 7, name = 'sh', state = 'S', group = 6, session = 5, start = '123' }) {
  return `${pid} (${name}) ${state} 1 ${group} ${session} 34816 6 4194304 9 0 0 0 1 2 0 0 20 0 1 0 ${start} 2654208 230 0\n`
}

function socket(local, state = '0A') {
  return `   0: ${local} 00000000:0000 ${state} 00000000:00000000 00:00000000 00000000  1000        0 4711 1 0 100 0`
}

test('reads a status whatever the process calls itself', () => {
  const name = fc.string({ unit: fc.constantFrom(')', '(', ' ', '\n', 'Z', '1', 'é'), maxLength: 15 })
  const start = fc.bigInt(0n, 2n ** 64n).map(String)
  const entries = fc.record({ pid: fc.integer({ min: 1 }), group: fc.nat(), session: fc.nat(), name, start })
  fc.assert(
    fc.property(entries, (entry) => void expect(parseStat(stat(entry))).toEqual({ ...entry, dead: false })),
    SEEDED,
  )
})

test('counts only a zombie and an exited process as dead', () => {
  expect([...'RSDTtIZX'].filter((state) => parseStat(stat({ state })).dead)).toEqual(['Z', 'X'])
})

test.each(['', '7 (sh', '7 (sh) S 1 6 5'])('refuses the cut status %j', (text) => {
  expect(() => parseStat(text)).toThrow('Not a process status')
})

test('takes a child id only from the variable itself', () => {
  expect(childIdIn('TENDER_CHILD_ID=ab12\0')).toBe('ab12')
  expect(childIdIn('A=1\0TENDER_CHILD_ID=ab12\0B=2\0')).toBe('ab12')
  for (const other of ['OLD_TENDER_CHILD_ID=ab12\0', 'A=\nTENDER_CHILD_ID=ab12\0', 'TENDER_CHILD_ID=ab12 x\0', '']) {
    expect(childIdIn(other)).toBeNull()
  }
})

test('reads any IPv4 listener', () => {
  const property = fc.property(fc.ipV4(), fc.nat(65535), (address, port) => {
    const hex = Buffer.from(address.split('.').map(Number).reverse()).toString('hex')
    expect(parseListeningSockets(socket(`${hex}:${port.toString(16)}`))).toEqual([{ address, port, inode: '4711' }])
  })
  fc.assert(property, SEEDED)
})

test.each([
  ['00000000000000000000000000000000', '::'],
  ['00000000000000000000000001000000', '::1'],
  ['0000000000000000FFFF00000100007F', '::ffff:127.0.0.1'],
  ['B80D0120000000000000000010000000', '2001:db8::10'],
])('reads the IPv6 address %s as %s', (hex, address) => {
  expect(parseListeningSockets(socket(`${hex}:1F90`))).toEqual([{ address, port: 8080, inode: '4711' }])
})

test('passes over the heading and over connections', () => {
  expect(parseListeningSockets(`  sl  local_address rem_address   st\n${socket('0100007F:1F90', '01')}\n`)).toEqual([])
})
