import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { CLAUDE_SYNTAX } from '../../../src/main/agents/claude/claude-options.ts'
import { CODEX_SYNTAX } from '../../../src/main/agents/codex/codex-options.ts'
import { GEMINI_SYNTAX } from '../../../src/main/agents/gemini/gemini-options.ts'
import { OPENCODE_SYNTAX } from '../../../src/main/agents/opencode/opencode-options.ts'
import { isIn } from '../../../src/main/agents/options/start-syntax.ts'
import { host } from '../../process/fixtures/real-processes.ts'
import { codexVersions } from '../../support/codex-versions.ts'
import { hermeticEnv } from '../../support/hermetic-env.ts'
import { AGENT_PROGRAMS } from '../../support/other-agents.ts'
import { isWindows } from '../../support/systems.ts'
import { tempFolder } from '../../support/temp-folder.ts'

/** From an option's names to the next option's. */
const ENTRY = /^ {2,6}((?:-[\w-]+, )*-[\w-]+)( [<[]\S+)?(.*(?:\n(?! {2,6}-).*)*)/gm

test.each([
  ['claude', CLAUDE_SYNTAX, join(AGENT_PROGRAMS, 'claude'), []],
  ['gemini', GEMINI_SYNTAX, join(AGENT_PROGRAMS, 'gemini'), []],
  ['opencode', OPENCODE_SYNTAX, join(AGENT_PROGRAMS, 'opencode'), []],
  ...codexVersions.map(({ version, executable }) => [`codex ${version}`, CODEX_SYNTAX, executable, ['resume']]),
])('Tender knows each option in the help of %s, and whether it takes a value', async (_, syntax, file, words) => {
  const given = { file, args: [...words, '--help'], cwd: tempFolder(), env: hermeticEnv({ TMPDIR: tempFolder('t') }) }
  const command = isWindows ? host.hold(given, 0) : given
  const { stdout, stderr } = await promisify(execFile)(command.file, command.args, command)
  const entries = [...`${stdout}${stderr}`.replaceAll('\r', '').matchAll(ENTRY)]
  const wrong = entries.flatMap(([, names, value, text]) => {
    const takesValue = Boolean(value) || /\[(string|number|array)\]/.test(text)
    const known = takesValue ? `${syntax.values} ${syntax.optionalValues} ${syntax.lists}` : syntax.flags
    return names.split(', ').filter((name) => !isIn(known, name))
  })
  expect([entries.length > 15, wrong]).toEqual([true, []])
})
