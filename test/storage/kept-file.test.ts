import { mkdirSync, readdirSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import * as z from 'zod'
import { KeptFile } from '../../src/main/storage/kept-file.ts'
import { tempFolder } from '../support/temp-folder.ts'

const FORMAT = { version: 1, schema: z.object({ name: z.string() }) }

async function kept(contents) {
  const folder = tempFolder()
  const path = join(folder, 'state.json')
  if (contents) writeFileSync(path, contents)
  const warnings = []
  return { folder, path, warnings, file: await KeptFile.open(path, FORMAT, (text) => warnings.push(text)) }
}

test('a damaged file is set aside whole, and the warning says where', async () => {
  const { folder, path, warnings, file } = await kept('{ oops')
  await file.save({ name: 'new' })
  const aside = join(
    folder,
    readdirSync(folder).find((name) => name !== 'state.json'),
  )
  expect(readFileSync(aside, 'utf8')).toBe('{ oops')
  expect(warnings).toEqual([expect.stringContaining(aside)])
  expect((await KeptFile.open(path, FORMAT, expect.unreachable)).initial).toEqual({ name: 'new' })
})

test("a newer Tender's file is never overwritten", async () => {
  const { path, warnings, file } = await kept('{"version": 2}')
  await file.save({ name: 'new' })
  expect(readFileSync(path, 'utf8')).toBe('{"version": 2}')
  expect(warnings).toEqual([expect.stringContaining('newer Tender')])
})

test('a failing save warns once, and the same value is saved when it can be', async () => {
  const { path, warnings, file } = await kept()
  mkdirSync(path)
  await file.save({ name: 'new' })
  await file.save({ name: 'new' })
  expect(warnings).toHaveLength(1)
  rmdirSync(path)
  await file.save({ name: 'new' })
  expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual({ version: 1, name: 'new' })
})
