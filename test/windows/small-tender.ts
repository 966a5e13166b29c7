// A Tender with one child, whose role and command are its arguments. It lists processes for each line of its input.
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { startGuardian } from '../../src/main/process/guardian.ts'
import { openRun } from '../../src/main/process/run.ts'
import { withPipes } from '../../src/main/process/spawners.ts'

const { dataFolder, role, words, hasGuardian } = JSON.parse(process.argv[2])
const { children, hosts } = await openRun({ dataFolder, log: console.error })
const [host, [file, ...args]] = [hosts.local, words]
const command = { file, args, cwd: dataFolder, env: await host.environment() }
await children.start({ host, command, role, subject: role, label: role }, withPipes('ignore', 'ignore'))
if (hasGuardian)
  await startGuardian(children, join(import.meta.dirname, '../../src/main/process/guardian-main.ts'), dataFolder)
console.log('ready')
for await (const _ of createInterface(process.stdin)) await host.processes().then(() => console.log('listed'))
