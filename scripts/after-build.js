// npm scripts run on the project's own Node, but `tender` will run on the system's, which may need the binding.
import { SQLITE_NODE_API } from '../launcher/cli.js'
import { runQuietly } from '../launcher/programs.js'
import { SetUpError } from '../launcher/runtime-folder.js'
import { ensureSqliteBinding } from '../launcher/sqlite-binding.js'

const systemNode = process.env.npm_node_execpath ?? process.execPath

try {
  const nodeApi = await runQuietly(systemNode, ['--print', 'process.versions.napi'])
  if (Number(nodeApi) < SQLITE_NODE_API) await ensureSqliteBinding()
} catch (error) {
  if (!(error instanceof SetUpError)) throw error
  // The build is good all the same: the app and the tests do not run on that Node.
  console.error(error.message)
}
