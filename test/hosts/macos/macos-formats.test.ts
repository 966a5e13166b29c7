import { expect, test } from 'vitest'
import { childIdAfter, parseLsof, parseNetstat, parsePs } from '../../../src/main/hosts/macos/macos-formats.ts'

test('reads padded days, zombies and paths with spaces', () => {
  const output =
    '    1 Ss   Mon Jan  5 09:01:02 2026     /A B.app/A B\n99998 Z+   Sat Dec 12 23:59:59 2026     <defunct>\n'
  expect(parsePs(output)).toEqual([
    { pid: 1, start: 'Mon Jan  5 09:01:02 2026', dead: false, text: '/A B.app/A B' },
    { pid: 99998, start: 'Sat Dec 12 23:59:59 2026', dead: true, text: '<defunct>' },
  ])
})

test('refuses a translated date, which would make a living owner look replaced', () => {
  expect(() => parsePs('    1 Ss   Mo  5 Jan 09:01:02 2026     /sbin/launchd\n')).toThrow('cannot read')
})

test('prefers the environment to an argument that mentions a child id', () => {
  expect(childIdAfter('grep TENDER_CHILD_ID=aa HOME=/x TENDER_CHILD_ID=bb')).toBe('bb')
  expect(childIdAfter('node OLD_TENDER_CHILD_ID=aa')).toBeNull()
})

test('spells out the wildcard of each family alike for lsof and netstat', () => {
  const expected = [
    { address: '0.0.0.0', port: 80 },
    { address: '::', port: 81 },
  ]
  expect(parseLsof('p9\nf3\ntIPv4\nn*:80\nf4\ntIPv6\nn*:81\n')).toMatchObject(expected)
  expect(parseNetstat('tcp4   0  0  *.80  *.*  LISTEN\ntcp46  0  0  *.81  *.*  LISTEN\n')).toMatchObject(expected)
})
