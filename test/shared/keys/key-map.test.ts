import fc from 'fast-check'
import { expect, test } from 'vitest'
import { COMMAND_IDS } from '../../../src/shared/commands.ts'
import { defaultKeys, keyMapOf } from '../../../src/shared/keys/key-map.ts'
import { namesOfPress, parseKey } from '../../../src/shared/keys/key-names.ts'

const OFFERS = [
  { id: 'claude', label: 'Claude Code' },
  { id: 'f3a1', label: 'Night shift', isProfile: true },
]
const mapOf = (changes, platform = 'linux') => keyMapOf(changes, OFFERS, platform)

test.each([
  [
    'Ctrl+Shift+K',
    ['ctrl+shift+k', ' Shift + Control + K ', 'ctrl-shift-k', '⌃⇧K', 'Ｃｔｒｌ＋Shift+K', 'mod shift k'],
  ],
  ['Ctrl+-', ['Ctrl+-', 'ctrl--', 'Ctrl + minus', 'ctrl + -', '⌃-']],
  ['Ctrl+Plus', ['Ctrl++', 'ctrl+plus']],
  ['Ctrl+Shift+[', ['Ctrl+Shift+{', 'Ctrl+Shift+BracketLeft']],
  ['Super+Alt+PageDown', ['win+option+pgdn', 'Alt+Meta+Page Down']],
  ['F12', ['f12']],
])('%s is read as people write it', (key, spellings) => {
  expect(spellings.map((typed) => parseKey(typed, 'linux'))).toEqual(spellings.map(() => ({ key })))
})

test.each(['darwin', 'linux'])(
  'every default on %s reads as itself, and can be written into the settings',
  (platform) => {
    const defaults = defaultKeys(platform)
    expect(mapOf(Object.fromEntries(defaults), platform)).toEqual({ keys: defaults, problems: new Map() })
  },
)

test.each([
  ['on a Russian layout', { key: 'Л', code: 'KeyK', shiftKey: true }, ['Ctrl+Shift+K']],
  ['on Dvorak', { key: 't', code: 'KeyK' }, ['Ctrl+T']],
  ['with a digit and Shift', { key: '!', code: 'Digit1', shiftKey: true }, ['Ctrl+Shift+1', 'Ctrl+!']],
  ['with a German equals sign', { key: '=', code: 'Digit0', shiftKey: true }, ['Ctrl+Shift+0', 'Ctrl+=']],
  ['with a dead key', { key: 'Dead', code: 'KeyE', altKey: true }, ['Ctrl+Alt+E']],
  ['of the space bar', { key: ' ', code: 'Space' }, ['Ctrl+Space']],
  ['of Ctrl alone', { key: 'Control', code: 'ControlLeft' }, []],
])('a press %s has the name that the settings use', (_, press, names) => {
  expect(namesOfPress({ ctrlKey: true, ...press }, 'linux')).toEqual(names)
})

test('keys can be moved, swapped and removed, and given to an agent or a profile by its name', () => {
  const { keys, problems } = mapOf({
    'split-right': 'Ctrl+Shift+E',
    'Split Down': 'Ctrl+Shift+D',
    find: null,
    clear: '',
    zoom: 'Ctrl+Shift+F',
    'next-hunk': 'j',
    'new:claude': 'Alt+1',
    'new: night shift': 'Alt+2',
  })
  expect(problems.size).toBe(0)
  const ids = ['split-right', 'split-down', 'find', 'clear', 'zoom', 'next-hunk', 'new:claude', 'new:f3a1']
  expect(ids.map((id) => keys.get(id) ?? 'none').join(' ')).toBe(
    'Ctrl+Shift+E Ctrl+Shift+D none none Ctrl+Shift+F J Alt+1 Alt+2',
  )
})

test.each([
  [{ zoom: 'ctrl+shift+t' }, /^Ctrl\+Shift\+T, for Zoom Pane, is taken by New Shell \(new-shell\)/],
  [{ zoom: 'Ctlr+K' }, /^"Ctlr\+K", for Zoom Pane, is not a key: "Ctlr" is unknown/],
  [{ zoom: 'Ctrl+K Ctrl+Z' }, /^"Ctrl\+K Ctrl\+Z", for Zoom Pane, is not a key/],
  [{ zoom: 'Ctrl+Shift' }, /is not a key/],
  [{ zoom: 'Shift+Z' }, /^Shift\+Z, for Zoom Pane, is needed to type/],
  [{ comment: 'Tab' }, /^Tab, for Comment on Selected Lines, is needed/],
  [{ zooom: 'Alt+Z' }, /no command "zooom"/],
  [{ constructor: 'Alt+Z' }, /no command "constructor"/],
  [{ 'new:cluade': 'Alt+Z' }, /no command "new:cluade"/],
])('%j is named, and costs nothing else', (mistake, text) => {
  const { keys, problems } = mapOf({ ...mistake, find: 'F3' })
  expect([...problems.values()]).toEqual([expect.stringMatching(text)])
  expect(keys).toEqual(defaultKeys('linux').set('find', 'F3'))
})

test("a key of one of macOS's own menu items is taken", () => {
  expect(mapOf({ history: '⌘H' }, 'darwin').problems.get('history')).toMatch(/Cmd\+H.*taken by Hide Tender/)
})

test('whatever is chosen, each command has the key that was asked for, or else its default and a message', () => {
  const ids = COMMAND_IDS.slice(0, 12)
  const defaults = defaultKeys('linux')
  const pool = [...ids.flatMap((id) => defaults.get(id) ?? []), 'F1', 'F2', null]
  const property = fc.property(fc.dictionary(fc.constantFrom(...ids), fc.constantFrom(...pool)), (changes) => {
    const { keys, problems } = mapOf(changes)
    const expected = (id) => (id in changes && !problems.has(id) ? (changes[id] ?? undefined) : defaults.get(id))
    expect(ids.map((id) => keys.get(id))).toEqual(ids.map(expected))
    expect(new Set(keys.values()).size).toBe(keys.size)
  })
  fc.assert(property, { seed: 3, numRuns: 100 })
})
