import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testApp } from '../../app/fixtures/test-app.ts'
import { tempFolder } from '../../support/temp-folder.ts'

const variablesFor = async (app, agent: string, account: string) =>
  (await app.agents.onAccount(agent, account, app.run.hosts.local)).options.given.variables

test("the usual account keeps the login's variable if that chooses it, since Claude Code then reads another file", async () => {
  const [HOME, linked, other] = [tempFolder('h'), tempFolder(), tempFolder()]
  const usual = join(HOME, '.claude')
  symlinkSync(linked, usual, 'junction')
  for (const [named, expected] of [
    [usual, usual],
    [linked, linked],
    [other, null],
  ]) {
    const app = await testApp({ variables: { HOME, CLAUDE_CONFIG_DIR: named } })
    expect(await variablesFor(app, 'claude', usual)).toEqual({ CLAUDE_CONFIG_DIR: expected })
  }
})

test("an account that lies below its variable's folder can be named by either", async () => {
  const app = await testApp()
  const work = join(app.env.HOME, 'work')
  for (const [agent, variable, below] of [
    ['gemini', 'GEMINI_CLI_HOME', '.gemini'],
    ['opencode', 'XDG_DATA_HOME', 'opencode'],
  ]) {
    mkdirSync(join(work, below), { recursive: true })
    for (const named of [join(work, below), work])
      expect(await variablesFor(app, agent, named)).toEqual({ [variable]: work })
  }
})
