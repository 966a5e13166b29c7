import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { ensurePrograms } from '../install-packages.js'

export interface Display {
  name: string
  pid: number | undefined
  stop(): Promise<void>
}

export const needsVirtualDisplay = process.platform === 'linux' && !process.env.DISPLAY

/** The gate says so where it has made the display itself. A test may then make one of its own. */
export const runsOnVirtualDisplays = needsVirtualDisplay || process.env.TENDER_TEST_VIRTUAL_DISPLAY === '1'

export function ensureXvfb(): Promise<void> {
  return ensurePrograms({ Xvfb: 'xvfb' })
}

/** Starts Xvfb on a free display. It listens only on an abstract socket, so it has no file to leave or to take over. */
export async function startVirtualDisplay(): Promise<Display> {
  const args = ['-displayfd', '1', '-screen', '0', '1600x1000x24', '-noreset', '-nolisten', 'tcp', '-nolisten', 'unix']
  const server = spawn('Xvfb', args, { stdio: ['ignore', 'pipe', 'ignore'] })
  const exited = once(server, 'exit')
  const failed = exited.then(([code]) => Promise.reject(new Error(`Xvfb ended with status ${code}.`)))
  const [number] = await Promise.race([once(server.stdout, 'data'), failed])
  return {
    name: `:${String(number).trim()}`,
    pid: server.pid,
    async stop() {
      server.kill()
      await exited
    },
  }
}
