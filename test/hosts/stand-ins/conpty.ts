// node-pty's real code for Windows, over a stand-in for its native part.
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { constants, openSync } from 'node:fs'
import { createRequire } from 'node:module'
import { createServer, Socket } from 'node:net'
import { join } from 'node:path'
import { vi } from 'vitest'
import { defer } from '../../support/clean-up.ts'
import { tempFolder } from '../../support/temp-folder.ts'

const require = createRequire(import.meta.url)

/** node-pty loads its native part once, so each console fills in this one object. */
const native = {}

/** As in ConPTY, the program runs only once the first query is answered, and its exit does not close the console. */
export async function conPty() {
  const folder = tempFolder()
  const [conin, conout] = [join(folder, 'in'), join(folder, 'out')]
  execFileSync('mkfifo', [conin])
  const input = new Socket({ fd: openSync(conin, constants.O_RDWR | constants.O_NONBLOCK), writable: false })
  const server = createServer().listen(conout)
  await once(server, 'listening')
  const connected = once(server, 'connection')
  const exitCallback = Promise.withResolvers()
  Object.assign(native, {
    startProcess: () => ({ conin, conout, fd: -1, pty: 1 }),
    connect: (...args) => (exitCallback.resolve(args.at(-1)), { pid: 4242 }),
  })
  vi.spyOn(require('node-pty/lib/utils.js'), 'loadNativeModule').mockReturnValue({ module: native })
  const { WindowsTerminal } = require('node-pty/lib/windowsTerminal.js')
  const pty = new WindowsTerminal('a.exe', [], { useConptyDll: true })
  const worker = pty._agent._conoutSocketWorker._worker
  const [output] = await connected
  defer(async () => {
    for (const socket of [input, output, pty._agent.inSocket]) socket.destroy()
    server.close()
    await worker.terminate()
  })
  return {
    pty,
    threadEnded: once(worker, 'exit'),
    /** Gives the answer that lets the program run. */
    async start() {
      output.write('\x1b[1t\x1b[c\x1b[?1004h')
      return String(await once(input, 'data'))
    },
    print: (text) => output.write(text),
    exit: async (code) => (await exitCallback.promise)(code),
    /** The console's last program has gone. */
    close: () => output.end(),
  }
}
