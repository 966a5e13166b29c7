import { globSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import path, { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import which from 'which'
import {
  codexCommandLine,
  deleteCommand,
  setAsideCommand,
  syntaxOf,
} from '../../../src/main/codex/doctor/shell-commands.ts'
import { run } from '../../support/child.ts'
import { hermeticEnv } from '../../support/hermetic-env.ts'
import { isPosix, legalName } from '../../support/systems.ts'
import { tempFolder } from '../../support/temp-folder.ts'

const AWKWARD = legalName('Zoë\'s ‘home’ "$HOME" `id` $(id) [a]* {b,c} ~ ! & ; #')

describe.each(isPosix ? ['sh', 'bash', 'zsh', 'fish', 'pwsh'] : ['pwsh'])('In %s,', (name) => {
  const shell = which.sync(name, { nothrow: true })
  const syntax = syntaxOf(`/usr/bin/${name}`, path.posix)
  const type = (command: string) => run(shell ?? name, ['-c', command], { env: hermeticEnv({ TMPDIR: tempFolder() }) })

  it.runIf(shell)('the command moves a database with its journals, and never replaces a backup', async () => {
    // PowerShell takes a backslash for a separator on any system.
    const home = join(tempFolder(), syntax === 'powershell' ? AWKWARD : `${AWKWARD} \\' \\\\`)
    mkdirSync(home)
    const names = ['state_5.sqlite', 'state_5.sqlite-shm', 'state_5.sqlite-wal']
    for (const file of [...names, 'goals_1.sqlite']) writeFileSync(join(home, file), 'first')
    const backup = join(home, 'db-backups', 'state_5-1')
    const command = setAsideCommand([join(home, 'state_5.sqlite')], backup, syntax, path)
    const files = () => globSync('**/*.sqlite*', { cwd: home }).sort()

    expect(await type(command)).toMatchObject({ code: 0, stderr: '' })
    expect(files()).toEqual([...names.map((file) => join('db-backups', 'state_5-1', file)), 'goals_1.sqlite'])
    writeFileSync(join(home, 'state_5.sqlite'), 'second')
    await type(command)
    expect([backup, home].map((folder) => readFileSync(join(folder, 'state_5.sqlite'), 'utf8'))).toEqual([
      'first',
      'second',
    ])
  })

  it.runIf(shell)('the command deletes the one folder, and not what its name would match as a pattern', async () => {
    const root = tempFolder()
    for (const name of [AWKWARD, `${AWKWARD} too`]) mkdirSync(join(root, name, '.git'), { recursive: true })
    expect(await type(deleteCommand(join(root, AWKWARD), syntax))).toMatchObject({ code: 0, stderr: '' })
    expect(readdirSync(root)).toEqual([`${AWKWARD} too`])
  })

  it.runIf(shell)("Codex is given the home's path as it is", async () => {
    const command = codexCommandLine(AWKWARD, process.execPath, ['-p', 'process.env.CODEX_HOME'], syntax)
    expect((await type(command)).stdout.trimEnd()).toBe(AWKWARD)
  })
})
