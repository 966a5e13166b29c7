// npm scripts run on the project's own Node, but `tender` will run on the system's, which may need the binding.
import { SetUpError } from '../launcher/runtime-folder.js'
import { runQuietly } from '../launcher/programs.js'
import { ensureSqliteBinding } from '../launcher/sqlite-binding.js'

const systemNode = process.env.npm_node_execpath ?? process.execPath

try {
  const needsBinding = await runQuietly(systemNode, ['--print', 'String(process.versions.napi < 10)'])
  if (needsBinding.trim() === 'true') await ensureSqliteBinding()
} catch (error) {
  if (!(error instanceof SetUpError)) throw error
  // The build is good all the same: the app and the tests do not run on that Node.
  console.error(error.message)
}
