import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import which from 'which'
import { enter, PROMPT, shows, testApp } from '../../app/fixtures/test-app.ts'
import { node, typed } from '../../support/programs.ts'
import { isPosix } from '../../support/systems.ts'
import { until } from '../../support/until.ts'

const fileOf = ({ run }, name) => join(run.dataFolder, 'scrollback', name)

async function restoredText(app) {
  const text = await (await app.restart({ swept: false })).workbench.panes[0].screen.read()
  return text.replace(/── Restored.*\n$/, '')
}

test.runIf(isPosix).for(['bash', 'zsh'])(
  'in %s, an edited command and a split come back as they were seen',
  async (name, { skip }) => {
    const SHELL = await which(name, { nothrow: true })
    skip(!SHELL, `There is no ${name}.`)
    const app = await testApp({ variables: { SHELL } })
    const pane = await app.shell()
    const long = 'abcdefghij'.repeat(15)
    pane.write(`echo ${long} never`, true)
    await shows(pane, 'never')
    pane.write(`${'\x7f'.repeat(5)}${'\x1b[D'.repeat(100)}X`, true)
    pane.write('\r', true)
    for (const number of [1, 2, 3]) {
      enter(pane, `echo $((${number}00 + 1))`)
      await shows(pane, `${number}01\n${PROMPT}`)
    }
    pane.resize({ cols: 38, rows: 24 })
    enter(pane, 'echo $((400 + 1))')
    const seen = await shows(pane, new RegExp(`401\\s*\n${PROMPT}$`))
    expect(seen).toContain(`${long.slice(0, 51)}X${long.slice(51)}\n`)
    expect(await restoredText(app)).toBe(`${seen}\n`)
  },
)

test('a pager leaves nothing in the saved scrollback', async () => {
  const app = await testApp()
  const pane = await app.shell()
  enter(
    pane,
    typed(String.raw`printNumbers(1, 11); print('\x1b[?1049h')
      printNumbers(1, 20000, (number) => 'page ' + number.padStart(100, '0')); stay()`),
  )
  await shows(pane, '020000')
  expect(await restoredText(app)).toMatch(/^ready>node .*\n(\d+\n){11}$/)
})

test('a full pane is not saved again for each line that it prints, and loses none at a quit', async () => {
  const app = await testApp()
  const pane = await app.shell()
  const saves = vi.spyOn(pane.screen, 'save')
  const other = await app.shell()
  const otherSaves = vi.spyOn(other.screen, 'save')
  enter(pane, typed("printNumbers(1, 12000, (number) => number.padStart(79, '0'))"))
  await shows(pane, `012000\n${PROMPT}`)
  await until(() => saves.mock.settledResults.some(({ value }) => value?.characters > 500_000))
  saves.mockClear()
  // The small pane's saves are the clock.
  for (const round of [1, 2, 3]) {
    otherSaves.mockClear()
    for (const each of [pane, other]) enter(each, `echo last$((${round}))`)
    await until(() => otherSaves.mock.calls.length > 0)
  }
  expect(saves).not.toHaveBeenCalled()
  expect(statSync(fileOf(app, `${pane.id}.json.gz`)).size).toBeLessThan(100_000)
  expect(await restoredText(app)).toMatch(/012000\n.*\nlast3\n/s)
})

test('drafts and the files of lost panes are swept, but not while workbench.json is damaged', async () => {
  const first = await testApp()
  const pane = await first.shell()
  await first.end()
  const strays = ['0a.txt', '0b.json.gz', `${pane.id}.json.gz.tmp-123abc`]
  for (const name of strays) writeFileSync(fileOf(first, name), '')
  const second = await first.restart()
  expect(readdirSync(fileOf(first, ''))).toEqual([`${pane.id}.json.gz`])

  await second.end()
  writeFileSync(join(first.run.dataFolder, 'workbench.json'), '{ cut')
  await second.restart()
  expect(existsSync(fileOf(first, `${pane.id}.json.gz`))).toBe(true)
})

test('what is cleared or closed is gone from the disk, raw output of the first version too', async () => {
  const first = await testApp()
  const { id } = await first.open({ kind: 'command', command: node(''), timeLimitSeconds: null })
  await first.end()
  mkdirSync(fileOf(first, ''), { recursive: true })
  writeFileSync(fileOf(first, `${id}.txt`), 'secret\r\n')
  const second = await first.restart()
  await shows(second.workbench.pane(id), 'secret')
  await second.call('pane.clear', { paneId: id })
  expect(readdirSync(fileOf(first, ''))).toEqual([`${id}.json.gz`])
  const third = await second.restart()
  expect(await third.workbench.pane(id).screen.read()).toBe('')
  await third.call('pane.close', { paneId: id, force: true })
  expect(readdirSync(fileOf(first, ''))).toEqual([])
})

test('a damaged file costs only the scrollback', async () => {
  const first = await testApp()
  const { id } = await first.shell()
  await first.end()
  writeFileSync(fileOf(first, `${id}.json.gz`), 'not gzip')
  const second = await first.restart()
  expect(await shows(second.workbench.pane(id), PROMPT)).toBe(PROMPT)
  expect(second.run.logged).toEqual(['Could not read the scrollback of a pane'])
})
