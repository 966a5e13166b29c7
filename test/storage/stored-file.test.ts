import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import * as z from 'zod'
import { readStored, removeAbandonedDrafts, removeStored, writeStored } from '../../src/main/storage/stored-file.ts'
import { isPosix } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'

const FORMAT = {
  schema: z.object({ name: z.string() }),
  migrations: [({ title }) => ({ label: title }), ({ label }) => ({ name: label })],
}

function fileWith(contents) {
  const path = join(tempFolder(), 'state.json')
  writeFileSync(path, contents)
  return path
}

test('the last of many writes wins, in a private file and a new folder', async () => {
  const path = join(tempFolder(), 'neuer Ordner ü', 'state.json')
  await Promise.all(['first', 'second', '日本'].map((name) => writeStored(path, FORMAT, { name })))
  expect(await readStored(path, FORMAT)).toEqual({ kind: 'found', value: { name: '日本' } })
  if (isPosix) expect(statSync(path).mode & 0o777).toBe(0o600)
})

test('a file with a BOM and CRLF reads like a clean one', async () => {
  const path = fileWith('\uFEFF{\r\n"version": 3,\r\n"name": "a"\r\n}\r\n')
  expect(await readStored(path, FORMAT)).toEqual({ kind: 'found', value: { name: 'a' } })
})

test.each([
  ['', 'damaged'],
  ['null', 'damaged'],
  ['{"name": "a"}', 'damaged'],
  ['{"version": 3, "name": 1}', 'damaged'],
  ['{"version": 4, "name": "a"}', 'newer'],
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

test.each([
  [1, '{"version": 1, "title": "a"}'],
  [2, '{"version": 2, "label": "a"}'],
])(
  'version %i passes through the later migrations, and is backed up once, at the first write',
  async (version, text) => {
    const path = fileWith(text)
    expect(await readStored(path, FORMAT)).toEqual({ kind: 'found', value: { name: 'a' } })
    expect(readdirSync(dirname(path))).toEqual(['state.json'])

    for (const name of ['b', 'c']) await writeStored(path, FORMAT, { name })
    expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual({ version: 3, name: 'c' })
    // As after a downgrade, and a second upgrade.
    writeFileSync(path, text.replace('"a"', '"z"'))
    await writeStored(path, FORMAT, { name: 'd' })
    expect(readFileSync(`${path}.v${version}.bak`, 'utf8')).toBe(text)

    await removeStored(path, FORMAT)
    expect(readdirSync(dirname(path))).toEqual([])
  },
)

test('a migration that throws makes the file damaged, and leaves it as it is', async () => {
  const path = fileWith('{"version": 1}')
  const format = { ...FORMAT, migrations: [({ homes }) => ({ name: homes[0] })] }
  expect(await readStored(path, format)).toMatchObject({ kind: 'damaged' })
  expect(readFileSync(path, 'utf8')).toBe('{"version": 1}')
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
