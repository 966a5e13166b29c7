// Tender's script in real PowerShell 7, with only `Get-CimInstance` replaced.
import { delimiter, join } from 'node:path'
import { expect, test, vi } from 'vitest'
import which from 'which'
import { isProvenGone } from '../../../src/main/hosts/local.ts'
import { start } from '../../support/child.ts'
import { hasStandIns, powerShellsOf, windows } from '../stand-ins/systems.ts'

const path = [process.env.PATH, join(import.meta.dirname, '../../../.runtime/powershell/bin')].join(delimiter)
const pwsh = which.sync('pwsh', { path, nothrow: true })

test.runIf(hasStandIns)(
  'one real PowerShell lists processes, and ends one only under its own start',
  async ({ skip }) => {
    skip(!pwsh, 'There is no pwsh on PATH, and no micromamba to fetch it.')
    vi.stubEnv('TENDER_TEST_PWSH', pwsh)
    const { host, root } = windows(60_000)
    const [spared, target] = [0, 1].map(() =>
      start(process.execPath, ['-e', 'process.title = "日本語"; setInterval(() => {}, 1e6)']),
    )
    const [sparedProbe, targetProbe] = [await host.probe(spared.pid), await host.probe(target.pid)]
    expect(targetProbe).toEqual({ kind: 'running', pid: target.pid, start: expect.stringMatching(/^2026-.*\.\d{7}Z$/) })
    const [shell] = powerShellsOf(root)

    await host.signal([{ pid: spared.pid, start: `1${sparedProbe.start}` }, targetProbe], 'SIGKILL')
    expect(await target.ended).toMatchObject({ signal: 'SIGKILL' })
    await host.signal([targetProbe], 'SIGKILL')
    expect(isProvenGone(spared.pid)).toBe(false)
    expect(await host.processes()).toContainEqual(expect.objectContaining({ pid: spared.pid, name: '日本語.exe' }))
    expect((await host.commandOf(spared.pid)).words).toEqual(['日本語'])
    expect(powerShellsOf(root)).toEqual([shell])
  },
)
