import { expect, test } from 'vitest'
import { isWithin, plainPath } from '../../src/shared/paths.ts'

const { raw } = String

test.each([
  [raw`\\?\c:\Zoë\shop`, raw`C:\Zoë\shop`],
  [raw`\\?\UNC\server\share\shop`, raw`\\server\share\shop`],
  ['c:/Zoë/shop', raw`C:\Zoë\shop`],
  [raw`\\?\Volume{1}\shop`, raw`\\?\Volume{1}\shop`],
  [raw`/home/a\b/c:`, raw`/home/a\b/c:`],
])('%s is written as %s', (path, plain) => {
  expect(plainPath(path)).toBe(plain)
})

test.each([
  [raw`\\?\C:\ZOË\shop\web`, 'c:/zoë/Shop/', true],
  [raw`\\?\UNC\server\share`, raw`\\SERVER\share`, true],
  [raw`C:\shop`, 'C:\\', true],
  [raw`C:\shop-2`, raw`C:\shop`, false],
  [raw`D:\shop`, raw`C:\shop`, false],
  ['/shop', '/', true],
  ['/shop', '/shop', true],
  ['/Shop/web', '/shop', false],
  ['/shop-2', '/shop', false],
  [raw`/shop\web`, '/shop', false],
])('whether %s is within %s', (path, folder, expected) => {
  expect(isWithin(path, folder)).toBe(expected)
})
