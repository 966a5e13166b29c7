import { expect, it } from 'vitest'
import { backupWarning } from '../../../src/shared/codex/words/databases.ts'
import { failureNotice } from '../../../src/shared/codex/words/failure-notices.ts'
import { indexNotice, indexSummary } from '../../../src/shared/codex/words/index-notices.ts'

const MINUTE = 60_000
const database = '/home/state_5.sqlite'
const statusWith = (verdict, more = {}) => ({
  verdict: { database, ...verdict },
  phase: 'waiting',
  supervisor: null,
  failure: null,
  checking: null,
  startedOnDamage: [],
  advancedAt: null,
  ...more,
})
const leased = (minutes) => statusWith({ state: 'leased', leaseExpiresAt: minutes * MINUTE })

it('blames the clock for a wait that is longer than Codex ever asks for', () => {
  expect(indexNotice(leased(495), 0).advice).toMatch(/8 h ahead of this computer's clock/)
  expect([indexSummary(leased(495), 0), indexSummary(leased(15), 0)]).toEqual(['check the clock', 'resumes in 15:00'])
})

it('calls a full disk full, and any other failed read unreadable', () => {
  const kindOf = (cause) => indexNotice(statusWith({ state: 'unreadable', cause }), 0).kind
  expect([kindOf('No space left on device: …'), kindOf('EACCES')]).toEqual(['disk-full', 'unreadable'])
})

it('does not call an index ready while Codex may not start on it, or starts on damage', () => {
  const kindOf = (more) => indexNotice(statusWith({ state: 'ready' }, { phase: 'idle', ...more }), 0).kind
  expect([{}, { checking: database }, { phase: 'following' }, { startedOnDamage: [database] }].map(kindOf)).toEqual([
    'ready',
    'checking',
    'indexing',
    'started-anyway',
  ])
})

it('says of each database what it holds, and nothing that another one holds', () => {
  const subjects = ['pins', 'the goals', 'makes its memories', 'queued', 'diagnostic logs']
  const names = ['state_6.sqlite', 'goals_1.sqlite', 'memories_v2_1.sqlite', 'queue_1.sqlite', 'logs_2.sqlite']
  for (const [at, name] of names.entries()) {
    const { advice } = failureNotice({ kind: 'damaged', detail: '', paths: [`/home/${name}`] })
    for (const text of [advice, backupWarning(`C:\\home\\db-backups\\sqlite-1-0\\${name}`)]) {
      expect(subjects.filter((subject) => text.includes(subject))).toEqual([subjects[at]])
    }
  }
})

it('offers to start anyway only on a database that still opens', () => {
  const actionsOf = (detail) => failureNotice({ kind: 'damaged', detail, paths: [database] }).actions
  expect(actionsOf('Page 70: never used')).toEqual(['rebuild', 'start-anyway', 'reveal'])
  expect(actionsOf('file is not a database')).toEqual(['rebuild', 'reveal'])
})

it.each([
  [
    'Invalid configuration; using defaults. /my home/config.toml:9:16: unknown variant',
    'line 9 of /my home/config.toml',
  ],
  ['Error loading config.toml:\r\nC:\\дом\\p.config.toml:2:1: extra `=`', 'line 2 of C:\\дом\\p.config.toml'],
  ['/etc/codex/config.toml, line 4: Invalid TOML', 'line 4 of /etc/codex/config.toml'],
  ['Error loading config.toml: unknown variant', '/home/config.toml'],
])('names the place in a config from %j', (detail, place) => {
  expect(failureNotice({ kind: 'config', detail, paths: ['/home/config.toml'] }).advice).toBe(
    `Correct ${place}, then retry.`,
  )
})
