// `npm start`: runs `tender open` in this process, as if the user had typed it.
import { hangUpWithNpm } from './lifetime.js'
import { userEnvironment } from './user-environment.ts'

hangUpWithNpm()
process.chdir(process.env.INIT_CWD ?? '.')

const env = userEnvironment(process.env)
for (const name of Object.keys(process.env)) delete process.env[name]
Object.assign(process.env, env)

process.argv.splice(2, 0, 'open')
await import('../bin/tender.js')
