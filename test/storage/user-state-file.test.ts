import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { beforeEach, describe, expect, test } from 'vitest'
import * as z from 'zod'
import { Saves } from '../../src/main/storage/saves.ts'
import { UserStateFile } from '../../src/main/storage/user-state-file.ts'
import { SETTINGS_FORMAT, settingsSchema } from '../../src/shared/schemas/settings.ts'
import { canMount, NEEDS_ROOT, smallDisk } from '../support/small-disk.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'

const FORMAT = { schema: z.object({ name: z.string() }) }
const AIDER = { id: 'a', name: 'Aider', command: ['aider', '--yes'] }

async function kept(contents, { format = FORMAT, folder = tempFolder(), saves = new Saves() } = {}) {
  const path = join(folder, 'state.json')
  if (contents !== undefined) writeFileSync(path, contents)
  const warnings = []
  const ends = []
  const warn = (text, until) => (warnings.push(text), ends.push(until))
  const file = await UserStateFile.open(path, format, { saves, warn })
  const others = () => readdirSync(folder).flatMap((name) => (name === 'state.json' ? [] : join(folder, name)))
  return { folder, warnings, ends, file, others, text: () => readFileSync(path, 'utf8'), path }
}

const settings = (contents, options = {}) =>
  kept(typeof contents === 'object' ? JSON.stringify(contents) : contents, { format: SETTINGS_FORMAT, ...options })

test('a damaged file is set aside whole, and the warning says where', async () => {
  const { folder, warnings, file, others } = await kept('{ oops')
  await file.save({ name: 'new' })
  expect(readFileSync(others()[0], 'utf8')).toBe('{ oops')
  expect(warnings).toEqual([expect.stringContaining(others()[0])])
  expect(await kept(undefined, { folder })).toMatchObject({ file: { initial: { name: 'new' } }, warnings: [] })
})

test("a newer Tender's file is never overwritten", async () => {
  const { text, warnings, file } = await kept('{"version": 2}')
  await file.save({ name: 'new' })
  expect(text()).toBe('{"version": 2}')
  expect(warnings).toEqual([expect.stringContaining('newer Tender')])
})

test('a file of an earlier version is migrated, and backed up before it is rewritten', async () => {
  const before = '{"version": 1, "title": "old"}'
  const format = { ...FORMAT, migrations: [({ title }) => ({ name: title })] }
  const { file, text, path } = await kept(before, { format })
  expect(file.initial).toEqual({ name: 'old' })
  await file.save({ name: 'new' })
  expect([JSON.parse(text()), readFileSync(`${path}.v1.bak`, 'utf8')]).toEqual([{ version: 2, name: 'new' }, before])
})

describe('on a full disk a save warns once', () => {
  beforeEach(({ skip }) => skip(!canMount, NEEDS_ROOT))

  async function failedSave(saves) {
    const disk = smallDisk()
    const opened = await kept('{"version": 1, "name": "old"}', { folder: disk.path, saves })
    const free = disk.fill()
    for (const name of ['newer', 'newest']) await opened.file.save({ name })
    expect(opened.warnings).toEqual([expect.stringContaining('ENOSPC')])
    expect(JSON.parse(opened.text()).name).toBe('old')
    free()
    return opened
  }

  test('and is tried again by itself', async () => {
    const { text } = await failedSave(new Saves(10))
    await until(() => JSON.parse(text()).name === 'newest')
  })

  test('and is tried again at quit, and its warning lasts until that succeeds', async () => {
    const saves = new Saves(2 ** 30)
    const { text, ends } = await failedSave(saves)
    expect(ends[0].aborted).toBe(false)
    expect(await saves.flush()).toEqual([])
    expect(ends[0].aborted).toBe(true)
    expect(JSON.parse(text()).name).toBe('newest')
  })
})

describe('settings', () => {
  test('one bad value costs only itself, and is named', async () => {
    const { file, warnings } = await settings({ version: 1, fontSize: 33, theme: 'dark', profiles: [AIDER] })
    expect(file.initial).toMatchObject({ fontSize: 13, theme: 'dark', profiles: [AIDER] })
    expect(warnings).toEqual([expect.stringMatching(/state\.json.*\nLine 1: fontSize is not valid\..*32/)])
  })

  test('a bad argument costs its profile, and never changes the command', async () => {
    const contents = { profiles: [{ id: 'b', name: 'B', command: ['rm', 5, 'x'] }, AIDER, { id: 'c' }] }
    const { file, warnings, others } = await settings(contents)
    expect(file.initial.profiles).toEqual([AIDER])
    expect(warnings[0]).toMatch(/profiles\[0\]\.command\[1\] is not valid.*\nLine 1: profiles\[2\]\.name is missing/)
    await file.save({ ...file.initial, profiles: [] })
    expect(others().map((path) => JSON.parse(readFileSync(path, 'utf8')))).toEqual([contents])
  })

  test('comments, trailing commas, a BOM, CRLF and unknown keys are accepted, and survive a save', async () => {
    const lines = ['{', '  // Large, for the projector.', '  "fontSize": 20,', '  "future": { "a": [1,], }, /* ü */']
    const profile = `  "profiles": [${JSON.stringify({ ...AIDER, icon: 'cat' })},],`
    const { file, warnings, text, folder, others } = await settings(`\uFEFF${[...lines, profile, '}'].join('\r\n')}`)
    expect(file.initial).toMatchObject({ fontSize: 20, profiles: [AIDER] })
    await file.save({ ...file.initial, theme: 'dark', profiles: [{ ...AIDER, name: 'Renamed' }] })
    expect(text()).toContain(lines.join('\r\n'))
    expect(text()).toContain('"icon": "cat"')
    const again = await settings(undefined, { folder })
    expect(again.file.initial).toMatchObject({ theme: 'dark', profiles: [{ name: 'Renamed' }] })
    expect([warnings, again.warnings, others()]).toEqual([[], [], []])
  })

  test('an edit by hand while the app runs survives its next save', async () => {
    const { file, path, text } = await settings({ theme: 'dark' })
    writeFileSync(path, '{ "theme": "light" }')
    await file.save({ ...file.initial, fontSize: 14 })
    expect(JSON.parse(text())).toEqual({ theme: 'light', fontSize: 14 })
  })

  test('a missing comma is named by its line, and costs nothing', async () => {
    const before = '{\n"theme": "dark"\n"fontSize": 20\n}'
    const { file, warnings, text, others } = await settings(before)
    expect(warnings).toEqual([expect.stringContaining('Line 3: comma expected.')])
    await file.save({ ...file.initial, shell: 'zsh' })
    expect(JSON.parse(text())).toMatchObject({ theme: 'dark', fontSize: 20, shell: 'zsh' })
    expect(others().map((path) => readFileSync(path, 'utf8'))).toEqual([before])
  })

  test.each(['', '// Nothing yet.\n'])('%j means the defaults, and can be saved to', async (contents) => {
    const { file, warnings, folder } = await settings(contents)
    await file.save({ ...file.initial, theme: 'dark' })
    expect([warnings, (await settings(undefined, { folder })).file.initial.theme]).toEqual([[], 'dark'])
  })

  test('whatever one key holds, the others are kept', async () => {
    const good = settingsSchema.parse({
      theme: 'dark',
      fontSize: 20,
      shell: 'zsh',
      sharedDaemon: true,
      profiles: [AIDER],
    })
    const property = fc.asyncProperty(fc.constantFrom(...Object.keys(good)), fc.jsonValue(), async (key, value) => {
      const { file } = await settings({ ...good, [key]: value })
      expect({ ...file.initial, [key]: good[key] }).toEqual(good)
    })
    await fc.assert(property, { seed: 33, numRuns: 200 })
  })
})

test('a mistake that is typed while Tender runs is copied before a save replaces it', async () => {
  const { file, path, others } = await settings({})
  writeFileSync(path, JSON.stringify({ profiles: [{ id: 'm', name: 'Mine', command: 'mine --fast' }] }))
  await file.reread()
  await file.save({ ...file.initial, profiles: [AIDER] })
  expect(others().map((copy) => readFileSync(copy, 'utf8'))).toEqual([expect.stringContaining('mine --fast')])
})
