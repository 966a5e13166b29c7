import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { examineFiles, findFileFaults } from '../../../src/main/codex/index/conversation-files.ts'
import { tempFolder } from '../../support/temp-folder.ts'

const FILE = 'sessions/rollout-a.jsonl'
const line = (type: string, payload: object) => `${JSON.stringify({ type, payload })}\n`
const metadata = (more = {}) => line('session_meta', { id: 'a', ...more })
const said = (role: string, text: string) => line('response_item', { role, content: [{ text }] })

function homeWith(...parts: (string | Buffer)[]): string {
  const home = tempFolder()
  mkdirSync(join(home, 'sessions'))
  writeFileSync(join(home, FILE), Buffer.concat(parts.map((part) => Buffer.from(part))))
  return home
}

/** By reading the whole file, and by reading its two ends. */
const faultsIn = async (home: string) => [
  examineFiles(home, [FILE])[0]?.fault,
  (await findFileFaults(home)).unreadable[0]?.fault ?? null,
]

it.each([0, 1, 2, 3])('takes no character that a read cuts after %i bytes for bad text', async (shift) => {
  const text = said('user', `${'x'.repeat(shift)}${'😀'.repeat(600_000)}${'x'.repeat(shift)}`)
  expect(await faultsIn(homeWith(metadata(), text))).toEqual([null, null])
})

it('finds bad text at either end, and in the middle of a file that it reads whole', async () => {
  const [bad, filler] = [Buffer.from([0xff, 10]), said('assistant', 'x'.repeat(1.5e6))]
  expect(await faultsIn(homeWith(metadata(), bad, filler))).toEqual(['not-utf-8', 'not-utf-8'])
  expect(await faultsIn(homeWith(metadata(), filler, bad))).toEqual(['not-utf-8', 'not-utf-8'])
  expect(await faultsIn(homeWith(metadata(), filler, bad, filler))).toEqual(['not-utf-8', null])
  expect(await faultsIn(homeWith(metadata({ history_mode: 'paginated' }), bad))).toEqual([null, null])
})

it('wants the metadata first, after any blank lines, with either line ending and at any length', async () => {
  expect(await faultsIn(homeWith('\r\n', metadata().replace('\n', '\r\n')))).toEqual([null, null])
  expect(await faultsIn(homeWith(metadata({ instructions: 'x'.repeat(3e6) })))).toEqual([null, null])
  expect(await faultsIn(homeWith(said('user', 'Hello'), metadata()))).toEqual(['no-metadata', 'no-metadata'])
  expect(await faultsIn(homeWith(metadata().slice(0, 20)))).toEqual(['no-metadata', 'no-metadata'])
})

it("tells the user's first words from Codex's own notes, and from a conversation with none", () => {
  const notes = [
    metadata(),
    said('user', '<environment_context>…</environment_context>'),
    said('user', '# AGENTS.md instructions'),
  ]
  const wordsIn = (...parts: string[]) => examineFiles(homeWith(...parts), [FILE])[0]?.firstWords
  expect(wordsIn(...notes)).toBeNull()
  expect(wordsIn(...notes, said('user', ' Fix\nthe build '))).toBe('Fix the build')
  expect(wordsIn(...notes, said('user', '<div> is broken'))).toBe('<div> is broken')
  expect(wordsIn(...notes, said('assistant', 'A picture of a cat.'))).toBe('')
})
