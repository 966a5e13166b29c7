// Root may write anywhere and signal anyone, so a run as root hides what an ordinary user would meet.
import { spawnSync } from 'node:child_process'
import { chmodSync, chownSync, cpSync, existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs'
import { basename, delimiter, dirname, join, relative, resolve } from 'node:path'
import { packageRoot } from '../../launcher/runtime-folder.js'
import type { Env } from '../../test/support/hermetic-env.ts'

/** The user and the group `nobody`. */
const NOBODY = 65_534
const AS_NOBODY = ['setpriv', `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups', '--inh-caps=-all']

/** The one place in the checkout that vitest has to write to, as it loads its config. */
const VITE_SCRATCH = 'node_modules/.vite-temp'

/** The mount is in a namespace that only the step has, so removing the gate's folder cannot reach the checkout. */
const WITH_MOUNT = [
  ...['unshare', '--mount', 'sh', '-c'],
  `mount --bind -o ro "$0" "$1" && mount -t tmpfs tmpfs "$1/${VITE_SCRATCH}" && cd "$2" && shift 2 && exec "$@"`,
]

export interface Step {
  command: [file: string, ...args: string[]]
  cwd: string
  env: Env
}

/**
 * Changes a step to run without `setsid` on PATH, as on macOS, and as `nobody` if this is root. `root` is the gate's
 * own folder. Linux only.
 */
export function asOrdinaryUser(step: Step, root: string): Step {
  if (process.platform !== 'linux') return step
  const folders = (step.env.PATH ?? '').split(delimiter).map((folder, at) => withoutSetsid(folder, root, at))
  if (process.getuid?.() !== 0) return { ...step, env: { ...step.env, PATH: folders.join(delimiter) } }

  // The checkout may lie under a folder that only root can enter, so it is shown in the gate's own.
  const checkout = join(root, 'checkout')
  const moved = (path: string) =>
    `${path}/`.startsWith(`${packageRoot}/`) ? join(checkout, relative(packageRoot, path)) : path
  const cwd = moved(step.cwd)
  const mounting = [...WITH_MOUNT, packageRoot, checkout, cwd]
  mkdirSync(checkout)
  mkdirSync(join(packageRoot, VITE_SCRATCH), { recursive: true })
  const canMount = spawnSync('/usr/bin/env', [...mounting, 'true']).status === 0
  for (const name of ['', ...readdirSync(root)]) chownSync(join(root, name), NOBODY, NOBODY)
  if (!canMount) {
    cpSync(packageRoot, checkout, { recursive: true, verbatimSymlinks: true })
    chownSync(join(checkout, VITE_SCRATCH), NOBODY, NOBODY)
  }

  const [node, ...args] = step.command
  const reachableNode = moved(node) === node ? copyInto(join(root, 'node'), node) : moved(node)
  return {
    command: ['/usr/bin/env', ...(canMount ? mounting : []), ...AS_NOBODY, reachableNode, ...args.map(moved)],
    cwd: canMount ? step.cwd : cwd,
    env: { ...step.env, PATH: [dirname(reachableNode), ...folders.map(moved)].join(delimiter) },
  }
}

/** The folder itself, or if it has `setsid`, one with links to all else that it has. */
function withoutSetsid(folder: string, root: string, at: number): string {
  if (!existsSync(join(folder, 'setsid'))) return folder
  const links = join(root, `path-${at}`)
  mkdirSync(links)
  for (const name of readdirSync(folder)) if (name !== 'setsid') symlinkSync(resolve(folder, name), join(links, name))
  return links
}

/** For a Node that is not the project's own, and so may be in root's home. */
function copyInto(folder: string, program: string): string {
  const copy = join(folder, basename(program))
  cpSync(program, copy)
  chmodSync(copy, 0o755)
  return copy
}
