import { posix } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import which from 'which'
import { tenderCommandLine } from '../../src/main/codex/doctor/shell-commands.ts'
import { quoteDroppedPaths } from '../../src/main/panes/dropped-paths.ts'
import { shellCommandLine } from '../../src/shared/shell-quoting.ts'
import { run } from '../support/child.ts'
import { hermeticEnv } from '../support/hermetic-env.ts'
import { isPosix } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'

const unit = fc.constantFrom(...String.raw`\\''"$()*?[]{}~#%=!^,; aé日`)
const WORDS = [
  String.raw`a\'; echo out; '`,
  'a\\',
  '=ls',
  '%self',
  ...fc.sample(fc.string({ unit }), { seed: 1, numRuns: 300 }),
]

// Tender is not told the shell: the user may have started fish from bash.
describe.runIf(isPosix).each(['sh', 'bash', 'zsh', 'fish'])('%s gets every word as it is', (name) => {
  const shell = which.sync(name, { nothrow: true })
  const paths = WORDS.map((word) => `/${word}`)

  test.for([
    ['of dropped files', paths, () => quoteDroppedPaths(paths, {}, { id: 'local', path: posix }, '').join('')],
    ['of a remedy', ['tender', ...WORDS], () => tenderCommandLine(WORDS, 'posix')],
    ["of a task's command", WORDS, () => shellCommandLine(WORDS)],
  ])('%s', async ([, words, quoted], { skip }) => {
    skip(!shell, `${name} is not installed`)
    const options = { env: hermeticEnv({ TMPDIR: tempFolder() }), cwd: tempFolder() }
    const { stdout, stderr } = await run(shell, ['-c', `printf '%s\\n' ${quoted()}`], options)
    expect([stderr, ...stdout.split('\n').slice(0, -1)]).toEqual(['', ...words])
  })
})
