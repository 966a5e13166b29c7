import { expect, test } from 'vitest'
import { menuBar, menuCommands } from '../../src/main/desktop/menu-template.ts'
import { COMMAND_IDS } from '../../src/shared/commands.ts'

const itemsOn = (platform, keys = {}, offers = []) =>
  menuBar(platform, menuCommands(platform, keys, offers), () => {}).flatMap(({ submenu }) => submenu ?? [])

test.each(['darwin', 'win32', 'linux'])('the menus on %s have each command once', (platform) => {
  expect(
    itemsOn(platform)
      .flatMap(({ id }) => id ?? [])
      .sort(),
  ).toEqual(COMMAND_IDS.toSorted())
})

test("on macOS the keys for editing reach the system's dialogs, and elsewhere no role takes a shell's key", () => {
  const roles = (platform) => itemsOn(platform).flatMap(({ role }) => role ?? [])
  expect(roles('darwin')).toEqual(expect.arrayContaining(['undo', 'cut', 'copy', 'paste']))
  expect([...roles('linux'), ...roles('win32')]).toEqual([])
})

test("each agent has the same items, and items show the user's keys, even in place of a role's", () => {
  const offers = [
    { id: 'codex', label: 'Codex on work' },
    { id: null, label: 'Codex on home' },
    { id: 'p', label: 'R&D', isProfile: true },
    { id: 'opencode', label: 'opencode' },
  ]
  const items = itemsOn('darwin', { 'new:R&D': '⌘1', copy: '⌘⇧C', comment: 'm' }, offers)
  const shown = items.filter(({ id = '' }) => /:|^copy$|^comment$/.test(id))
  expect(shown.map(({ label, accelerator }) => [label, accelerator].join(' ').trim())).toEqual([
    'Copy Cmd+Shift+C',
    'New Codex',
    'New opencode',
    'New R&&D Cmd+1',
    'Resume a Codex Conversation…',
    'Resume an opencode Conversation…',
    'Comment on Selected Lines (M)',
  ])
})
