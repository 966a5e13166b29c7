import { chmodSync, linkSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readJsonFile, setInJsonFile } from '../../src/main/storage/json-edit.ts'
import { canMount, NEEDS_ROOT, smallDisk } from '../support/small-disk.ts'
import { isPosix } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'

function fileWith(bytes: string, folder = tempFolder()): string {
  const path = join(folder, 'settings.json')
  writeFileSync(path, bytes, 'latin1')
  return path
}

test.for([
  ['{}', '{"a": {"b":false}}'],
  ['', '{"a":{"b":false}}\n'],
  ['// mine', '// mine\n{"a":{"b":false}}\n'],
  ['{"z":[1,\n2]}', '{"a": {"b":false}, "z":[1,\n2]}'],
  ['{ "a" : { "b" :  true /* on */ } }', '{ "a" : { "b" :  false /* on */ } }'],
  ['{"a":null}', '{"a":{"b":false}}'],
  ['{"a":{"b":1},"a":{"b":"a long one"}}', '{"a":{"b":1},"a":{"b":false}}'],
  [
    '\xef\xbb\xbf{ // caf\xe9\r\n\t"a": {\r\n\t\t// why\r\n\t\t"c":   "\xe2\x80\xa6",\r\n\t},\r\n}',
    '\xef\xbb\xbf{ // caf\xe9\r\n\t"a": {\r\n\t\t"b": false,\r\n\t\t// why\r\n\t\t"c":   "\xe2\x80\xa6",\r\n\t},\r\n}',
  ],
])('one value is set in %j, and every other byte stays', async ([before, after]) => {
  const path = fileWith(before)
  await setInJsonFile(path, ['a', 'b'], false)
  expect(readFileSync(path, 'latin1')).toBe(after)
  expect(await readJsonFile(path)).toMatchObject({ a: { b: false } })
})

test.for([
  ['{\n"a": 1\n"b": 2}', /line 3/i],
  ['[]', /not hold a JSON object/],
] as const)('%j is refused, and left as it is', async ([text, cause]) => {
  const path = fileWith(text)
  await expect(setInJsonFile(path, ['a'], 2)).rejects.toThrow(cause)
  expect(readFileSync(path, 'utf8')).toBe(text)
})

test.runIf(isPosix)('links of both kinds and the mode stay', async () => {
  const path = fileWith('{}')
  chmodSync(path, 0o640)
  linkSync(path, `${path}.hard`)
  symlinkSync(path, `${path}.soft`)
  await setInJsonFile(`${path}.soft`, ['a'], 1)
  expect([readFileSync(`${path}.hard`, 'utf8'), statSync(path).mode & 0o777]).toEqual(['{"a": 1}', 0o640])
  expect(lstatSync(`${path}.soft`).isSymbolicLink()).toBe(true)
})

test('a full disk leaves the file whole', async ({ skip }) => {
  skip(!canMount, NEEDS_ROOT)
  const disk = smallDisk()
  const text = `{"z":"${'z'.repeat(65_536 - 10)}"}`
  const path = fileWith(text, disk.path)
  disk.fill()
  await expect(setInJsonFile(path, ['a'], 1)).rejects.toThrow('ENOSPC')
  expect(readFileSync(path, 'utf8')).toBe(text)
})
