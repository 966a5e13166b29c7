import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { dataFolder } from '../../src/main/storage/data-folder.ts'

test('TENDER_DATA_DIR wins, and is made absolute', () => {
  expect(dataFolder({ TENDER_DATA_DIR: 'my data', XDG_DATA_HOME: '/xdg' }, 'linux')).toBe(resolve('my data'))
})

test("otherwise it is each system's place for local data", () => {
  expect(dataFolder({ TENDER_DATA_DIR: '' }, 'linux')).toBe(join(homedir(), '.local', 'share', 'tender'))
  expect(dataFolder({ XDG_DATA_HOME: '/xdg' }, 'linux')).toBe(join('/xdg', 'tender'))
  expect(dataFolder({}, 'darwin')).toBe(join(homedir(), 'Library', 'Application Support', 'Tender'))
  expect(dataFolder({ LOCALAPPDATA: '/local' }, 'win32')).toBe(join('/local', 'Tender'))
})
