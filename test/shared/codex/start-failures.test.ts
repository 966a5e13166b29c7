import xterm from '@xterm/headless'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { failureInOutput } from '../../../src/main/codex/home/failure.ts'
import { HintScanner } from '../../../src/renderer/codex/hint-scanner.ts'
import { findHints } from '../../../src/shared/codex/start-failures.ts'
import { failureNotice } from '../../../src/shared/codex/words/failure-notices.ts'

const HOME = '/home/a b/.codex é'
const HEADLINE = "Codex couldn't start because its local database appears to be damaged.\nTechnical details:\n"
const because = (cause) =>
  `${HEADLINE}  Cause: failed to initialize state runtime at ${HOME}: failed to open state DB: ${cause}`

const WAITING = `state db backfill is running at ${HOME}; waiting up to 30s before retrying startup initialization`
const TIMEOUT = `${HEADLINE}  Cause: timed out waiting for state db backfill at ${HOME} after 30s (status: running)`
const NOT_READY = `Error: app server did not become ready on ${HOME}/app-server-control/app-server-control.sock`

describe('each cause gets its own notice, whatever the headline', () => {
  it.each([
    [WAITING, 'backfill', true],
    [TIMEOUT, 'backfill', true],
    [`${NOT_READY}\n${WAITING}`, 'backfill', true],
    [NOT_READY, 'not-ready', true],
    [because('(code: 5) database is locked'), 'locked', true],
    [because('duplicate column name: model'), 'migration-race', true],
    [because('(code: 13) database or disk is full'), 'disk-full', true],
    [`${WAITING}\nError: No space left on device (os error 28)`, 'disk-full', true],
    [because('migration 1 was previously applied but has been modified'), 'checksum', false],
    [because('(code: 26) file is not a database'), 'damaged', false],
    [because('(code: 522) disk I/O error'), 'disk-io', true],
    [because('attempt to write a readonly database'), 'read-only', true],
    ['Error: Operation not permitted (os error 1)', 'read-only', true],
    [`${NOT_READY}: path must be shorter than SUN_LEN`, 'path-too-long', false],
    ['Error: loading config.toml:\n/x/config.toml:9:1: unquoted keys', 'config', true],
  ])('%s', (text, kind, offersRetry) => {
    const notice = failureNotice(failureInOutput(`\x1b[31m${text}\x1b[0m`))
    expect(notice.kind).toBe(kind)
    expect(notice.headline).toContain('Your conversations are safe.')
    expect(notice.actions.includes('retry')).toBe(offersRetry)
  })
})

it('finds nothing in the headline alone', () => {
  expect(findHints(HEADLINE)).toEqual([])
})

describe('in a terminal', () => {
  const write = (terminal, text) => new Promise((resolve) => terminal.write(text, resolve))

  it('finds each text once, across chunks, colours and wrapped lines', async () => {
    const cases = [
      [WAITING, 'backfill'],
      [TIMEOUT, 'backfill'],
      [NOT_READY, 'not-ready'],
    ]
    const places = fc.uniqueArray(fc.nat(250), { maxLength: 12 })
    const property = fc.asyncProperty(
      fc.constantFrom(...cases),
      fc.integer({ min: 10, max: 200 }),
      places,
      places,
      async ([text, cause], cols, colours, cuts) => {
        const terminal = new xterm.Terminal({ cols, rows: 10, convertEol: true, allowProposedApi: true })
        const scanner = new HintScanner()
        const bytes = Buffer.from(
          [...text].map((letter, at) => (colours.includes(at) ? `\x1b[1;3${at % 8}m${letter}` : letter)).join(''),
        )
        const ends = [...cuts.sort((a, b) => a - b), bytes.length]
        const found = []
        for (const [at, end] of ends.entries()) {
          await write(terminal, bytes.subarray(ends[at - 1] ?? 0, end))
          found.push(scanner.scan(terminal))
        }
        terminal.dispose()
        expect(found.filter(Boolean)).toEqual([{ cause, folder: HOME }])
      },
    )
    await fc.assert(property, { seed: 30, numRuns: 100 })
  })

  it('finds a text that its program wrapped, and finds it again when it is printed again', async () => {
    const terminal = new xterm.Terminal({ cols: 80, rows: 10, convertEol: true, allowProposedApi: true })
    const scanner = new HintScanner()
    const seen = []
    for (const text of [
      'state db backfill\n  is run\n  ning at /ho\nme; waiting\n  up to 30s\n',
      'other\n',
      'state db backfill is running at /home; waiting up to',
    ]) {
      await write(terminal, text)
      seen.push(scanner.scan(terminal)?.folder)
    }
    expect(seen).toEqual(['/home', undefined, '/home'])
    terminal.dispose()
  })
})
