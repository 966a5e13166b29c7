import { expect, test } from 'vitest'
import { menuBar } from '../../src/main/desktop/menu-template.ts'
import { COMMAND_IDS } from '../../src/shared/commands.ts'

const itemsOn = (platform) => menuBar(platform, () => {}).flatMap(({ submenu }) => submenu ?? [])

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
