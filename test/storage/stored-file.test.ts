import { mkdirSync, readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import * as z from 'zod'
import { readStored, removeAbandonedDrafts, writeStored } from '../../src/main/storage/stored-file.ts'
import { tempFolder } from '../support/temp-folder.ts'

const FORMAT = { version: 2, schema: z.object({ name: z.string() }) }

function fileWith(contents) {
  const path = join(tempFolder(), 'state.json')
  writeFileSync(path, contents)
  return path
}

test('the last of many writes wins, in a private file and a new folder', async () => {
  const path = join(tempFolder(), 'neuer Ordner ü', 'state.json')
  await Promise.all(['first', 'second', '日本'].map((name) => writeStored(path, FORMAT, { name })))
  expect(await readStored(path, FORMAT)).toEqual({ kind: 'found', value: { name: '日本' } })
  if (process.platform !== 'win32') expect(statSync(path).mode & 0o777).toBe(0o600)
})

test('a file with a BOM and CRLF reads like a clean one', async () => {
  const path = fileWith('\uFEFF{\r\n"version": 2,\r\n"name": "a"\r\n}\r\n')
  expect(await readStored(path, FORMAT)).toEqual({ kind: 'found', value: { name: 'a' } })
})

test.each([
  ['', 'damaged'],
  ['null', 'damaged'],
  ['{"name": "a"}', 'damaged'],
  ['{"version": 2, "name": 1}', 'damaged'],
  ['{"version": 3, "name": "a"}', 'newer'],
])('%j is %s, and the cause names the file', async (contents, kind) => {
  const path = fileWith(contents)
  expect(await readStored(path, FORMAT)).toEqual({ kind, cause: expect.stringContaining(path) })
})

test('a file that cannot be read does not pass for a missing one', async () => {
  const path = join(tempFolder(), 'state.json')
  expect(await readStored(path, FORMAT)).toEqual({ kind: 'missing' })
  mkdirSync(path)
  expect(await readStored(path, FORMAT)).toEqual({ kind: 'unreadable', cause: expect.stringContaining(path) })
})

test('only old drafts are removed', async () => {
  const folder = tempFolder()
  for (const name of ['old.json', 'old.json.tmp-1a', 'new.json.tmp-2b']) {
    writeFileSync(join(folder, name), '')
    if (name.startsWith('old')) utimesSync(join(folder, name), 0, 0)
  }
  await removeAbandonedDrafts(folder)
  expect(readdirSync(folder).sort()).toEqual(['new.json.tmp-2b', 'old.json'])
})
