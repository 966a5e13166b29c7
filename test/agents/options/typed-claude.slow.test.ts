import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { enter, shows, testApp } from '../../app/fixtures/test-app.ts'
import { agentUser } from '../../support/other-agents.ts'
import { isWindows } from '../../support/systems.ts'
import { until } from '../../support/until.ts'
import { acceptOffer, filesHolding, offerIn } from './fixtures.ts'

const KEY = 'correct-horse-battery'

test.skipIf(isWindows)(
  'Claude Code, typed through an alias, is resumed on its account and with its limits, but not its prompt or key',
  async () => {
    const { env, project, model } = await agentUser({ defaults: true })
    const account = join(env.HOME, 'second account')
    mkdirSync(account)
    const notes = { hasCompletedOnboarding: true, projects: { [project]: { hasTrustDialogAccepted: true } } }
    writeFileSync(join(account, '.claude.json'), JSON.stringify(notes))
    const first = await testApp({ folder: project, variables: env })
    const alias = `alias work='CLAUDE_CONFIG_DIR=~/second\\ account ANTHROPIC_AUTH_TOKEN=${KEY} claude --disallowedTools Write'`
    appendFileSync(join(env.HOME, '.bashrc'), `${alias}\n`)
    const pane = await first.shell()
    model.script({ text: 'Heard quinces' })
    enter(pane, 'work --model claude-haiku-4-5 --no-chrome quinces')
    await shows(pane, 'Heard quinces')
    await until(() => pane.saved.guest?.start.command.length)

    const app = await first.restart()
    const shell = app.workbench.pane(pane.id)
    const offer = await offerIn(shell)
    expect(offer.command).toMatch(
      /second account' claude --disallowedTools Write --model \S+ --no-chrome --resume [\da-f-]{36}$/,
    )
    expect(offer.missing).toContain('ANTHROPIC_AUTH_TOKEN')
    expect(filesHolding(app, KEY)).toEqual([])
    await acceptOffer(app, shell)
    await until(() => shell.view.agentId === 'claude' && shell.view.agent.exact)
    await app.tender('pane', 'send', shell.id, 'figs')
    const request = JSON.parse(await until(() => model.turns.find((turn) => turn.includes('figs'))))
    expect(request.model).toBe('claude-haiku-4-5')
    expect(request.tools.map(({ name }) => name)).not.toContain('Write')
    expect(JSON.stringify(request.messages).match(/"quinces/g)).toHaveLength(1)
  },
)
