import { codeOf } from '../../shared/errors.ts'
import type { HealthCheck } from '../../shared/task-input.ts'

export type Answer = { httpStatus: number } | { cause: 'refused' | 'timed out' | 'not HTTP' | 'not checked' }

/** The last three are what a system without IPv6 says of ::1. */
const NOBODY_THERE = new Set(['ECONNREFUSED', 'EADDRNOTAVAIL', 'ENETUNREACH', 'EAFNOSUPPORT'])

/** One GET, on a connection of its own and so through no proxy. Reads the status and hangs up. Never rejects. */
export async function probe({ url, port }: HealthCheck, address: string, timeoutMs: number): Promise<Answer> {
  const { protocol, host, pathname } = new URL(url)
  // Loaded here, so that a launch does not pay for them.
  const client = await (protocol === 'https:' ? import('node:https') : import('node:http'))
  return new Promise((resolve) => {
    const request = client.request({
      host: address,
      port,
      path: pathname,
      headers: { host, accept: '*/*' },
      agent: false,
      // Dev servers sign their own certificates. Who answered is proven by who owns the socket.
      rejectUnauthorized: false,
    })
    const finish = (answer: Answer): void => {
      clearTimeout(timer)
      resolve(answer)
      request.destroy()
    }
    // Not the socket's idle timeout, which a server that drips bytes would put off for ever.
    const timer = setTimeout(() => finish({ cause: 'timed out' }), timeoutMs)
    request.on('response', ({ statusCode = 0 }) => finish({ httpStatus: statusCode }))
    request.on('error', (error: NodeJS.ErrnoException) => {
      if (NOBODY_THERE.has(codeOf(error) ?? '')) finish({ cause: 'refused' })
      else finish({ cause: codeOf(error) === 'EMFILE' ? 'not checked' : 'not HTTP' })
    })
    request.on('close', () => finish({ cause: 'not HTTP' }))
    request.end()
  })
}
