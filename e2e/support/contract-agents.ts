// How the real agents differ in the contract test: their words, their keys, and an option that shows at the model.
import { join } from 'node:path'
import { codexHome } from '../../test/support/codex-home.ts'
import { type Codex, currentCodex, oldCodex } from '../../test/support/codex-versions.ts'
import { agentUser } from '../../test/support/other-agents.ts'
import { STUB_TITLE, stubModel } from '../../test/support/stub-model.ts'

const SHIFT_TAB = '\x1b[Z'

const USUAL = { yes: 'enter', pressesToSuspend: 1, request: /touch /, title: STUB_TITLE }

function codex({ version, executable, name }: Codex) {
  return {
    ...USUAL,
    id: 'codex',
    label: 'Codex',
    name: `Codex ${version}`,
    async user() {
      const model = await stubModel()
      const { path, env } = codexHome({ model })
      return {
        model,
        env: { ...env, TENDER_CODEX: executable },
        program: executable,
        settingsFiles: [join(path, 'config.toml')],
        turns: () => model.requests.map((request) => JSON.stringify(request)),
      }
    },
    options: ['-c', 'web_search=disabled'],
    optionsInForce: /^(?!.*"type":"web_search").*"name":"exec_command"/s,
    trust: { question: /Trust this folder|Do you trust/, keys: ['enter'] },
    isUp: /stub default/,
    title: name === 'old' ? '--help with $HOME' : STUB_TITLE,
    request: /touch |May I run/,
    menu: ['/model', /Select Model/],
    newConversation: '/clear',
  }
}

function other(id: string, label: string) {
  const user = async () => {
    const { model, env, settingsFiles } = await agentUser({ defaults: true })
    return {
      model,
      env,
      settingsFiles,
      program: id,
      turns: () => model.turns.map((body, at) => model.paths[at] + body),
    }
  }
  return { ...USUAL, id, label, name: label, user }
}

export const CONTRACT_AGENTS = [
  codex(currentCodex),
  codex(oldCodex),
  {
    ...other('claude', 'Claude Code'),
    options: ['--disallowedTools', 'Write'],
    optionsInForce: /^(?!.*"name":"Write").*"name":"Edit"/s,
    trust: { question: /I trust this/, keys: ['down', 'enter'] },
    isUp: /auto mode on/,
    selfApproval: { shown: 'auto mode on', endedBy: SHIFT_TAB },
    // The selection may be on No.
    yes: '1',
    menu: ['/model', /Select model/],
    newConversation: '/clear',
  },
  {
    ...other('gemini', 'Gemini CLI'),
    options: ['--model', 'gemini-2.5-flash'],
    optionsInForce: /gemini-2\.5-flash:streamGenerateContent/,
    trust: { question: /Do you trust/, keys: ['enter'] },
    isUp: /Type your message/,
    title: '--help with $HOME',
    pressesToSuspend: 2,
    menu: ['/model', /Select Model/],
    newConversation: '/clear',
  },
  {
    ...other('opencode', 'opencode'),
    options: ['--agent', 'plan'],
    optionsInForce: /READ-ONLY phase/,
    // A conversation brings its last mode back by itself, so it is left in another than the option's.
    keyAgainstOptions: 'tab',
    trust: null,
    isUp: /Ask anything/,
    // By default it asks only before it touches a file outside its folder.
    request: /external_directory/,
    menu: ['/models', /Select model/],
    newConversation: '/new',
  },
]
