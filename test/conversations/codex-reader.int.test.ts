import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { zstdCompressSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { codexReader } from '../../src/main/agents/codex/codex-reader.ts'
import { installationAt } from '../../src/main/app/installation.ts'
import { ConversationThread } from '../../src/main/conversations/conversation-thread.ts'
import { connect, REWINDABLE } from '../codex/stand-by/fixtures/codex-client.ts'
import { testRun } from '../process/fixtures/test-run.ts'
import { defer } from '../support/clean-up.ts'
import { codexHome } from '../support/codex-home.ts'
import { codexVersions } from '../support/codex-versions.ts'
import { STUB_ANSWER, stubModel } from '../support/stub-model.ts'
import { TENDER } from '../support/tender.ts'
import { until } from '../support/until.ts'
import { accountAt, readAll, readWhole, turn } from './fixtures/accounts.ts'
import { expectToSurviveAnyLines } from './fixtures/any-lines.ts'

test.for(codexVersions)(
  'a conversation of Codex $version is one, through a rewind, a fork, its archiving and its compression',
  async (codex) => {
    const [model, run] = [await stubModel(), await testRun()]
    const home = codexHome({ model })
    const account = accountAt(home.path)
    writeFileSync(join(home.project, 'AGENTS.md'), 'injected-instructions')
    const thread = new ConversationThread(run, installationAt(join(TENDER, '../../out/main')))
    defer(() => thread.close())
    const client = await connect(run, { file: codex.binary, args: ['app-server'], cwd: home.project, env: home.env })
    const isCurrent = codex.name === 'current'

    const patch = "apply_patch <<'END'\n*** Begin Patch\n*** Add File: notes.txt\n+written\n*** End Patch\nEND"
    model.script({ shell: 'echo output' }, { shell: patch }, { text: 'Apples planted' })
    const id = await client.begin('Plant the apples', {
      sandbox: 'danger-full-access',
      approvalPolicy: 'never',
      ...(isCurrent && REWINDABLE),
    })
    let state
    const ref = { agent: 'codex', account: { hostId: 'local', path: home.path }, id: id.slice(0, 29) }
    thread.follow(ref, (latest) => (state = latest))
    await until(() => state?.turn?.outcome === 'done')
    expect(state).toMatchObject({ id, title: 'Plant the apples', folder: home.project, lastMessage: 'Apples planted' })

    const regretted = await client.say(id, 'Regretted prompt')
    let read
    await until(async () => (read = await readWhole(codexReader, account, id)).lines.includes('user: Regretted prompt'))
    await (isCurrent
      ? client.on(id, 'revert', { beforeTurnId: regretted })
      : client.on(id, 'rollback', { numTurns: 1 }))
    model.script({ limitedUntil: 2e9 })
    await client.say(id, 'Go on')
    await until(() => state.turn?.isUsageLimit)

    model.script(new Promise(() => {}))
    const { turn: waiting } = await client.call('turn/start', { threadId: id, input: [{ type: 'text', text: 'Wait' }] })
    await until(() => state.lastPrompt === 'Wait')
    expect(state.turn.outcome).toBe('running')
    await until(() => JSON.stringify(model.requests.at(-1)).includes('"Wait"'))
    await client.call('turn/interrupt', { threadId: id, turnId: waiting.id })
    await client.on(id, 'name/set', { name: 'My orchard' })
    await until(() => state.title === 'My orchard' && state.turn?.outcome === 'interrupted')

    const fork = (await client.on(id, 'fork')).thread.id
    await client.say(fork, 'Forked')
    await client.exit()
    await thread.close()
    const lines = [
      ...turn('Plant the apples', 'Apples planted', 'command: echo output', 'edit: notes.txt'),
      ...['started', 'user: Go on', 'limited', 'started', 'user: Wait', 'interrupted'],
    ]
    expect((await readWhole(codexReader, account, id, read)).lines).toEqual(lines)
    await expectToSurviveAnyLines(codexReader, account, id)

    const { files } = await codexReader.find(account, id)
    expect(files).toHaveLength(isCurrent ? 2 : 1)
    mkdirSync(join(home.path, 'archived_sessions'), { recursive: true })
    for (const file of files) {
      writeFileSync(join(home.path, 'archived_sessions', `${basename(file)}.zst`), zstdCompressSync(readFileSync(file)))
      rmSync(file)
    }
    expect(await readAll(codexReader, account)).toMatchObject([
      { id, lines, listed: { isArchived: true } },
      { id: fork, lines: [...lines, ...turn('Forked', STUB_ANSWER)] },
    ])
    expect(run.logged).toEqual([])
  },
)
