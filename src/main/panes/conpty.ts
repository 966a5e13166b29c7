// Makes a ConPTY, which is the terminal of Windows, start and end as a POSIX pty does.
import type { Socket } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import type { IPty } from 'node-pty'
import type { Exit } from '../../shared/processes.ts'

/** ConPTY holds its program back for 3 s unless its first query, for the device attributes (DA1), is answered. */
const ATTRIBUTES_QUERY = '\x1b[c'
const ATTRIBUTES_REPLY = '\x1b[?61;22c'

/** How long the program's last output may take to follow its exit, while something else keeps the console open. */
const LAST_OUTPUT_MS = 250

/** What node-pty's types leave out. */
interface WindowsPtyAgent {
  _$onProcessExit(code: number): void
  _conoutSocketWorker: { dispose(): void }
  inSocket: Socket
}

/** Passes the output on, and gives the program's exit. The program is held until it is `released`, or for those 3 s. */
export function followConPty(pty: IPty, onOutput: (text: string) => void, released: Promise<void>): Promise<Exit> {
  const agent = (pty as IPty & { _agent: WindowsPtyAgent })._agent
  let isAnswered = false
  pty.onData((text) => {
    if (isAnswered || !text.includes(ATTRIBUTES_QUERY)) return onOutput(text)
    isAnswered = true
    void released.then(() => pty.write(ATTRIBUTES_REPLY))
    onOutput(text.replace(ATTRIBUTES_QUERY, ''))
  })

  return new Promise((resolve) => {
    // node-pty's own `onExit` comes when the console's last program has gone, and may not have the status yet.
    const closed = new Promise<void>((noteClosed) => {
      pty.onExit(({ exitCode }: { exitCode?: number }) => {
        // It would keep a thread and a pipe for each terminal that has ended.
        agent._conoutSocketWorker.dispose()
        agent.inSocket.destroy()
        noteClosed()
        if (exitCode !== undefined) resolve({ code: exitCode, signal: null })
      })
    })
    const noteExit = agent._$onProcessExit.bind(agent)
    agent._$onProcessExit = (code) => {
      noteExit(code)
      void Promise.race([closed, sleep(LAST_OUTPUT_MS)]).then(() => resolve({ code, signal: null }))
    }
  })
}
