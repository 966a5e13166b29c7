import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { userEnvironment } from '../../scripts/user-environment.ts'
import { run } from '../support/child.ts'
import { hermeticEnv } from '../support/hermetic-env.ts'
import { isPosix } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'

const SET_BY_THE_SHELL = { PWD: undefined, OLDPWD: undefined, SHLVL: undefined, _: undefined }

test.runIf(isPosix).each([{}, { EDITOR: 'nano' }])('undoes what npm adds to %j', async (own) => {
  const cwd = tempFolder()
  writeFileSync(
    join(cwd, 'package.json'),
    JSON.stringify({ scripts: { start: 'node -p "JSON.stringify(process.env)"' } }),
  )
  const before = hermeticEnv({ ...own, TMPDIR: cwd })
  before.PATH = userEnvironment(before).PATH
  const { stdout } = await run('npm', ['start', '--silent', '--no-update-notifier'], { cwd, env: before })
  const underNpm = JSON.parse(stdout)

  expect(underNpm.PATH).toContain(join(cwd, 'node_modules', '.bin'))
  expect({ ...userEnvironment(underNpm), ...SET_BY_THE_SHELL }).toEqual(before)
})
