import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { until } from '../support/until.ts'
import { testApp } from './fixtures/test-app.ts'

test('an edit of the settings file applies at once, and a mistake is named for as long as it is there', async () => {
  const app = await testApp()
  const { preferences, messages, run } = app
  const path = join(run.dataFolder, 'settings.json')
  const told = () => messages.current.map(({ text }) => text).join('\n')
  // As an editor on Windows saves it.
  const edit = (text) => {
    writeFileSync(`${path}~`, `\ufeff${text.replaceAll('\n', '\r\n')}`)
    renameSync(`${path}~`, path)
  }

  edit(
    '{ "fontSize": 20, "defaultAgent": "cluade", "keys": { "zoom": "Ctlr+Z", "new:gemini": "F2" },\n"colors": { "dark": { "red": "rde" } } }',
  )
  await until(() => preferences.settings.fontSize === 20)
  expect(told().split('\n').slice(1)).toEqual(
    [/"cluade"/, /"Ctlr"/, /"rde"/].map((text) => expect.stringMatching(text)),
  )
  messages.noteSeen(messages.current[0].id)
  expect(messages.current).toHaveLength(1)

  edit('{ "fontSize": 21\n"keys": ')
  await until(() => told().includes('Line 2: comma expected'))
  expect(preferences.settings.fontSize).toBe(20)

  edit('{\n  "keys": {\n    // For vim.\n    "find": null,\n  },\n}\n')
  await until(() => told() === '')
  expect(preferences.settings).toMatchObject({ fontSize: 13, defaultAgent: '', keys: { find: null } })

  await app.call('app.save-settings', { ...preferences.settings, keys: { find: null, zoom: 'F2' } })
  expect(readFileSync(path, 'utf8')).toMatch(/For vim\.\r\n {4}"find": null,\r\n {4}"zoom": "F2"/)
  expect(readdirSync(run.dataFolder).filter((name) => name.startsWith('settings'))).toEqual(['settings.json'])
})
