import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { start } from '../support/child.ts'
import { hermeticEnv } from '../support/hermetic-env.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'

function withNoDisplay(script) {
  const temporary = tempFolder()
  const env = hermeticEnv({ DISPLAY: '', TMPDIR: temporary })
  const path = join(import.meta.dirname, '../../scripts', script)
  return { temporary, child: start(process.execPath, [path], { env, detached: true }) }
}

describe.runIf(process.platform === 'linux')('with no display', () => {
  test('npm start says so', async () => {
    const { code, stderr } = await withNoDisplay('start.ts').child.ended
    expect(stderr).toContain('There is no display')
    expect(code).toBe(1)
  })

  test('the demo recovers its home in the terminal, and leaves nothing', async () => {
    const { child, temporary } = withNoDisplay('demo.ts')
    const { code, stdout } = await child.ended
    expect(stdout).toMatch(/\$ tender status.*leased.*\$ tender recover.*\$ tender status.*ready/s)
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
