// What the first Tender stored: records of version 1, and no note of the conversations that were there before.
import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, it } from 'vitest'
import { threadIds } from '../../support/codex-index.ts'
import { currentCodex } from '../../support/codex-versions.ts'
import { REWINDABLE } from './fixtures/codex-client.ts'
import { wedgedScene } from './fixtures/scene.ts'

it('hands back all of an open stand-by of version 1, and follows the forks of version 1', async () => {
  const scene = await wedgedScene(currentCodex, { conversations: 4 })
  const { standBys, home, fixture } = scene
  const [archived, named, original, fork] = scene.ids
  const user = await scene.onStandBy()
  const { id, folder } = user.standBy
  const rewound = await user.begin('before', REWINDABLE)
  await scene.recover()
  await user.rewind(rewound, 'regretted')
  await user.say(rewound, 'after')
  const born = await user.begin('born')
  await user.on(archived, 'archive')
  await user.on(named, 'name/set', { name: 'Named' })
  await user.call('thread/list', {})
  await user.finish()

  const stage = { kind: 'open', owner: null }
  const record = { version: 1, id, home: home.path, folder, createdAt: Date.now() + 120_000, stage }
  writeFileSync(`${folder}.json`, JSON.stringify(record))
  rmSync(join(folder, 'earlier.json'))
  const { path } = fixture.conversations[2]
  const redirects = join(dirname(folder), 'forks.json')
  const forks = { [original]: { to: fork, modifiedAt: statSync(path).mtimeMs } }
  writeFileSync(redirects, JSON.stringify({ version: 1, forks }))

  const [report] = await standBys.handBack(home)
  expect(report).toMatchObject({ conversations: 4, forks: [{ from: rewound }], kept: null })
  expect(threadIds(fixture)).toEqual([archived, named, original, fork, rewound, born, report.forks[0].to])
  expect([scene.row(archived).archived, scene.row(named).title]).toEqual([1, 'Named'])
  expect(await scene.heardOnResume(await standBys.resumable(home, rewound))).toEqual(['before', 'after'])
  expect(readdirSync(dirname(folder))).toEqual(['forks.json', 'forks.json.v1.bak'])
  expect(JSON.parse(readFileSync(redirects, 'utf8')).version).toBe(2)
  expect(await standBys.resumable(home, original)).toBe(fork)
  appendFileSync(path, '\n')
  expect(await standBys.resumable(home, original)).toBe(original)
})
