import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, it } from 'vitest'
import { run } from '../../support/child.ts'
import { threadIds } from '../../support/codex-index.ts'
import { currentCodex } from '../../support/codex-versions.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { REWINDABLE } from './fixtures/codex-client.ts'
import { wedgedScene } from './fixtures/scene.ts'

const KILLED = join(import.meta.dirname, 'fixtures', 'killed-hand-back.ts')

/** A hand-back that forked anew each time would never run out of steps. */
const STEPS = 13

it(
  'finishes a hand-back that is killed after each step, with nothing lost or doubled',
  { timeout: 240_000 },
  async () => {
    const scene = await wedgedScene(currentCodex)
    const [archived] = scene.ids
    const user = await scene.onStandBy()
    const rewound = await user.begin('before', REWINDABLE)
    await scene.recover()
    await user.rewind(rewound, 'regretted')
    await user.say(rewound, 'after')
    const born = await user.begin('born')
    await user.on(archived, 'archive')
    await user.finish()

    const log = join(tempFolder(), 'steps')
    writeFileSync(log, '')
    const args = [KILLED, scene.recovery.run.dataFolder, currentCodex.binary, log]
    const { env } = scene.fixture
    const attempt = () => run(process.execPath, args, { env })
    let last = await attempt()
    for (let kills = 1; last.signal === 'SIGKILL' && kills <= STEPS; kills++) last = await attempt()

    expect(last).toMatchObject({ code: 0, stderr: '' })
    const report = JSON.parse(last.stdout)
    expect(report).toMatchObject({ forks: [{ from: rewound }], kept: null })
    const fork = report.forks[0].to
    expect(readFileSync(log, 'utf8').trim().split('\n')).toEqual([
      ...['lock', 'initialize', `thread/read ${born}`, 'planned'],
      ...[`thread/unarchive ${archived}`, `thread/fork ${rewound}`, `thread/archive ${archived}`],
      ...['read', 'goal/set', 'goal/clear', 'name/set'].map((method) => `thread/${method} ${fork}`),
      ...['verified', 'deleted'],
    ])
    expect(threadIds(scene.fixture)).toEqual([...scene.ids, rewound, born, fork])
    const files = readdirSync(join(scene.fixture.path, 'sessions'), { recursive: true, encoding: 'utf8' })
    // Two of the rewound conversation, and one each of the untouched one, the new one and the fork.
    expect(files.filter((name) => name.endsWith('.jsonl'))).toHaveLength(5)
    expect([scene.row(archived).archived, scene.hasLivePath(archived)]).toEqual([1, true])
    expect(scene.goals()).toEqual([])
    expect(await scene.standBys.resumable(scene.home, rewound)).toBe(fork)
    expect(await scene.heardOnResume(fork)).toEqual(['before', 'after'])
    expect(existsSync(user.standBy.folder)).toBe(false)
    expect(readdirSync(dirname(user.standBy.folder))).toEqual(['forks.json'])
  },
)
