import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { start } from '../support/child.ts'
import { codexHome } from '../support/codex-home.ts'
import { threadCount } from '../support/codex-index.ts'
import { hermeticEnv } from '../support/hermetic-env.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { tenderEnv } from '../support/tender.ts'
import { until } from '../support/until.ts'
import { wedge } from '../support/wedge.ts'

function withNoDisplay(script, extra = {}) {
  const temporary = tempFolder()
  const env = hermeticEnv({ DISPLAY: '', TMPDIR: temporary, ...extra })
  const path = join(import.meta.dirname, '../../scripts', script)
  return { temporary, child: start(process.execPath, [path], { env, detached: true }) }
}

describe.runIf(process.platform === 'linux')('with no display', () => {
  test("npm start says so, and recovers the user's home", async () => {
    const home = codexHome({ conversations: 4 })
    await wedge(home, { leaseSecondsLeft: 0 })
    const { code, stderr } = await withNoDisplay('start.ts', tenderEnv(home, { DISPLAY: '' })).child.ended
    expect(stderr).toContain('There is no display')
    expect([code, threadCount(home)]).toEqual([0, 4])
  })

  test('npm start without a home plays the demo, which recovers its own in the terminal and leaves nothing', async () => {
    const { child, temporary } = withNoDisplay('start.ts')
    const { code, stdout, stderr } = await child.ended
    expect(stderr).toMatch(/no display.*no Codex home/)
    expect(stdout).toMatch(/\$ tender status.*leased.*Uploads fail.*\$ tender recover.*\$ tender status.*ready/s)
    expect(code).toBe(0)
    expect(readdirSync(temporary)).toEqual([])
  })

  test.each([
    ['SIGINT', 'its group', -1],
    ['SIGTERM', 'itself', 1],
  ])('the demo dies of a %s sent to %s, and leaves nothing', async (signal, _, sign) => {
    const { child, temporary } = withNoDisplay('demo.ts')
    await until(() => /\$ tender recover\n./s.test(child.output.stdout) || child.output.stderr)
    process.kill(sign * child.pid, signal)
    expect(await child.ended).toMatchObject({ signal })
    expect(readdirSync(temporary)).toEqual([])
  })
})
