// What docs/tasks.md says of Codex's sandbox, with real Codex.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { SOCKET_ERRORS } from '../../src/shared/words/socket.ts'
import { testApp } from '../app/fixtures/test-app.ts'
import { run } from '../support/child.ts'
import { codexHome } from '../support/codex-home.ts'
import { currentCodex } from '../support/codex-versions.ts'
import { stubModel } from '../support/stub-model.ts'
import { isLinux } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'

const REACHED = 'This workspace has no tasks.'
const RULE = 'prefix_rule(pattern = ["tender", "task", ["status", "logs", "list"]], decision = "allow")'

test.runIf(isLinux).each([
  { name: 'is out of reach by default, and says so', printed: SOCKET_ERRORS.denied },
  { name: 'is reached with network access', config: 'sandbox_workspace_write.network_access = true', printed: REACHED },
  { name: 'is reached by a command that a rule allows', rule: RULE, printed: REACHED },
])("from Codex's sandbox, the app $name", async ({ config, rule = '', printed }) => {
  const model = await stubModel()
  const home = codexHome({ model, config })
  mkdirSync(join(home.path, 'rules'))
  writeFileSync(join(home.path, 'rules', 'tender.rules'), rule)
  const app = await testApp({ folder: home.project })
  const shim = join(await app.run.scratch.files(), 'bin')
  await until(() => existsSync(join(shim, 'tender')))
  model.script({ shell: 'tender task list' })

  const args = [currentCodex.executable, 'exec', '--skip-git-repo-check', '--sandbox', 'workspace-write', 'List them.']
  const env = { ...home.env, PATH: `${shim}${delimiter}${home.env.PATH}`, TMPDIR: tempFolder() }
  await run(process.execPath, args, { cwd: home.project, env })
  expect(model.requests.at(-1)?.input.at(-1)?.output).toContain(printed)
})
