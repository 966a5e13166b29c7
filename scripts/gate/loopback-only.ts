import { spawnSync } from 'node:child_process'
import { isOnPath } from '../../launcher/system-packages.js'
import { ensurePrograms } from '../install-packages.js'

/** Holds the id of the process that made the namespace, so that a gate inside a gate makes one of its own. */
const MARK = 'TENDER_GATE_PID'

const isRoot = process.getuid?.() === 0

// Anyone but root needs a user namespace as well, and gives its powers up again once loopback is up.
const UNSHARE = [
  'unshare',
  '--net',
  ...(isRoot ? ['--mount'] : ['--map-current-user', '--keep-caps']),
  ...['sh', '-c', 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', 'sh'],
  ...(isRoot ? [] : ['setpriv', '--ambient-caps=-all', '--inh-caps=-all']),
]

export const hasOwnNetwork = process.env[MARK] === String(process.pid)

/** Whether this process may mount, and what it mounts ends with it. */
export const hasOwnMounts = hasOwnNetwork && isRoot

/** Runs this script again, as the same process, in a network that has only loopback. Returns where that is refused. */
export async function restartOnLoopback(): Promise<void> {
  if (process.platform !== 'linux') return
  if (isRoot && isOnPath('apt-get')) await ensurePrograms({ ip: 'iproute2' })
  if (spawnSync('/usr/bin/env', [...UNSHARE, 'true']).status !== 0) return
  const env = { ...process.env, [MARK]: String(process.pid) }
  process.execve?.('/usr/bin/env', ['env', ...UNSHARE, ...process.argv], env)
}
