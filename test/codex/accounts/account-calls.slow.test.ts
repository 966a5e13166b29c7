import { once } from 'node:events'
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { parse } from 'smol-toml'
import { describe, expect, it } from 'vitest'
import { readAccount, readRateLimits, trustFolder } from '../../../src/main/codex/accounts/account-calls.ts'
import { shortCall } from '../../../src/main/codex/recovery/short-call.ts'
import { accountText } from '../../../src/shared/codex/words/homes.ts'
import { defer } from '../../support/clean-up.ts'
import { codexHome } from '../../support/codex-home.ts'
import { ageLease, backfillRow } from '../../support/codex-index.ts'
import { codexVersions, currentCodex } from '../../support/codex-versions.ts'
import { locateIn, openTestRecovery, watchedCodex } from '../../support/recovery.ts'
import { legalName } from '../../support/systems.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { until } from '../../support/until.ts'
import { wedge } from '../../support/wedge.ts'

const RESET_AT = 2_000_000_000

/** Stands in for the account service, on loopback. */
async function usageService() {
  const window = (used_percent, hours) => ({
    used_percent,
    limit_window_seconds: hours * 3600,
    reset_after_seconds: 60,
    reset_at: RESET_AT,
  })
  const rate_limit = {
    allowed: true,
    limit_reached: false,
    primary_window: window(42, 5),
    secondary_window: window(7, 168),
  }
  const server = createServer((request, response) => {
    const workspace = {
      id: 'x',
      workspace_backend_origin: 'https://127.0.0.1',
      account_routing_override: 'NO_CONSTRAINT',
    }
    if (request.url.endsWith('/accounts/check')) return void response.end(JSON.stringify({ accounts: [workspace] }))
    response
      .writeHead(request.url.endsWith('/usage') ? 200 : 404)
      .end(JSON.stringify({ plan_type: 'plus', rate_limit }))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  defer(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`
}

function madeUpSignIn() {
  const claims = { email: 'a@example.com', 'https://api.openai.com/auth': { chatgpt_plan_type: 'plus' } }
  const token = `e30.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.x`
  return {
    tokens: { id_token: token, access_token: token, refresh_token: 'x', account_id: 'x' },
    last_refresh: new Date(),
  }
}

describe.each(codexVersions)('Codex $version', (codex) => {
  it('defers short calls while the index is not ready, leaves the lease untouched, and runs them afterwards', async () => {
    const fixture = codexHome({ conversations: 2 })
    await wedge(fixture, { codex, leaseSecondsLeft: 600 })
    const lease = backfillRow(fixture)
    const watched = watchedCodex(codex)
    const recovery = await openTestRecovery(watched)
    const home = await locateIn(recovery, fixture)
    const [folder, link] = [join(tempFolder(), legalName(`v1.2 "it's" \\ дом`)), join(tempFolder(), 'link')]
    mkdirSync(folder)
    symlinkSync(folder, link)

    let deferred = 0
    const options = { onDeferred: () => void (deferred += 1) }
    const dropped = new AbortController()
    const abandoned = readRateLimits(recovery, home, { ...options, signal: dropped.signal })
    const calls = Promise.all([readRateLimits(recovery, home, options), trustFolder(recovery, home, link, options)])
    await until(() => deferred === 3)
    dropped.abort()
    await expect(abandoned).rejects.toThrow('aborted')
    const supervisor = await recovery.supervisorOf(home)
    await supervisor.until(() => supervisor.status.phase === 'waiting')
    await supervisor.refresh()
    expect([watched.starts(), recovery.run.children.living]).toEqual([[], []])
    expect(backfillRow(fixture)).toEqual(lease)

    ageLease(fixture, 0)
    expect(await calls).toEqual([{ kind: 'signed-out' }, undefined])
    // The claimant, and the two calls.
    expect(watched.starts()).toHaveLength(3)
    const trusted = { trust_level: 'trusted' }
    expect(parse(readFileSync(join(fixture.path, 'config.toml'), 'utf8'))).toMatchObject({
      model: 'stub',
      projects: { [folder]: trusted, [fixture.project]: trusted },
    })
  })

  it("reads a plan's limits, and knows that an API key has none", async () => {
    const fixture = codexHome({ config: `chatgpt_base_url = "${await usageService()}"\n` })
    const recovery = await openTestRecovery({ executable: codex.binary })
    const home = await locateIn(recovery, fixture)
    writeFileSync(join(fixture.path, 'auth.json'), JSON.stringify(madeUpSignIn()))
    expect(await readRateLimits(recovery, home)).toEqual({
      kind: 'limits',
      plan: 'plus',
      windows: [
        { usedPercent: 42, minutes: 300, resetsAt: RESET_AT * 1000 },
        { usedPercent: 7, minutes: 10_080, resetsAt: RESET_AT * 1000 },
      ],
    })
    writeFileSync(join(fixture.path, 'auth.json'), JSON.stringify({ OPENAI_API_KEY: 'made-up' }))
    expect(await readRateLimits(recovery, home)).toEqual({ kind: 'no-plan' })
  })

  it('says which account a home is signed in to', async () => {
    const fixture = codexHome({ config: `chatgpt_base_url = "${await usageService()}"\n` })
    const recovery = await openTestRecovery({ executable: codex.binary })
    const home = await locateIn(recovery, fixture)
    const said = async () => accountText({ kind: 'done', value: await readAccount(recovery, home) })
    expect(await said()).toBe('Its model provider needs no sign-in.')
    const config = join(fixture.path, 'config.toml')
    writeFileSync(config, readFileSync(config, 'utf8').replace('wire_api', 'requires_openai_auth = true, wire_api'))
    expect(await said()).toBe('Not signed in.')
    writeFileSync(join(fixture.path, 'auth.json'), JSON.stringify(madeUpSignIn()))
    expect(await said()).toBe('a@example.com · ChatGPT · plus plan')
    writeFileSync(config, readFileSync(config, 'utf8').replace(/(chatgpt_base_url = ".*:)\d+/, '$19'))
    expect(await said()).toContain(codex === currentCodex ? 'could not reach' : 'a@example.com')
    writeFileSync(join(fixture.path, 'auth.json'), JSON.stringify({ OPENAI_API_KEY: 'made-up' }))
    expect(await said()).toBe('An API key')
  })
})

it('stops a Codex that does not answer a short call', async () => {
  const recovery = await openTestRecovery(
    watchedCodex(currentCodex, "if (fs.existsSync(path.join(process.env.CODEX_HOME, 'state_5.sqlite'))) return stay()"),
  )
  const call = shortCall(
    recovery,
    await locateIn(recovery, codexHome()),
    { label: 'A call', timeoutMs: 100 },
    async () => {},
  )
  await expect(call).rejects.toThrow('Codex did not answer within 0.1 s.')
  expect(recovery.run.children.living.filter(({ record }) => record.role === 'call')).toEqual([])
})
