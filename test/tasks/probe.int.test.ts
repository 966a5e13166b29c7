import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, test } from 'vitest'
import { run } from '../support/child.ts'
import { defer } from '../support/clean-up.ts'
import { hermeticEnv } from '../support/hermetic-env.ts'

async function answering(status) {
  const server = createServer((_, response) => response.writeHead(status).end()).listen(0, '127.0.0.1')
  await once(server, 'listening')
  defer(() => server.close().closeAllConnections())
  return server.address().port
}

test('no proxy is used, where Node sends any other request through one', async () => {
  const [port, proxy] = [await answering(200), await answering(502)]
  const script = `
    import { probe } from ${JSON.stringify(import.meta.resolve('../../src/main/tasks/probe.ts'))}
    const url = 'http://127.0.0.1:${port}/'
    const [plain] = await events.once(http.get(url), 'response')
    console.log(JSON.stringify([plain.resume().statusCode, await probe({ url, port: ${port} }, '127.0.0.1', 30_000)]))`
  // Node reads these once, as it starts.
  const env = hermeticEnv({ NODE_USE_ENV_PROXY: '1', HTTP_PROXY: `http://127.0.0.1:${proxy}`, NO_PROXY: '' })
  const { stdout } = await run(process.execPath, ['--input-type=module', '--eval', script], { env })
  expect(JSON.parse(stdout)).toEqual([502, { httpStatus: 200 }])
})
