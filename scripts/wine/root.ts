// A root folder that holds Wine 10 from Debian 13, and a Windows drive. Debian 12's Wine runs neither Node nor Codex.
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { runQuietly } from '../../launcher/programs.js'
import { makeAtomically, runtimeFolder, SetUpError } from '../../launcher/runtime-folder.js'
import { requireStep } from '../lifetime.js'

const SUITE = 'trixie'
const KEYRING = '/usr/share/keyrings/debian-archive-keyring.gpg'

/** Only what console programs load. All else that `libwine` depends on is for sound, video and windows. */
const PACKAGES = 'wine64 libwine libz-mingw-w64 libc6 libc-bin libgcc-s1 libunwind8 liblzma5 dash'.split(' ')

export const WINE_ROOT = join(runtimeFolder, `wine-${SUITE}`)

/** Wine's prefix, inside the root. */
export const PREFIX = '/prefix'

/** The mounts are in a namespace that only Wine has, so they end with it, and removing a root cannot reach them. */
const IN_ROOT = [
  ...(process.getuid?.() === 0 ? [] : ['--map-root-user']),
  ...['--mount', 'sh', '-c'],
  'mount --rbind /dev "$0/dev" && mount --rbind /proc "$0/proc" && exec unshare --root="$0" "$@"',
]

/** Ends Wine's server, and with it all that runs in this root, and joins it before the root is touched. */
const RUN_AND_JOIN = `PATH=/usr/lib/wine
trap 'wineserver -k; wineserver -w' EXIT
trap 'exit 1' INT TERM HUP
wine64 "$@" &
wait $!`

/** The arguments of `runStep` that run a Windows program in `root`. `folder` is a path inside the root. */
export function underWine(root: string, folder: string, command: string[], stdio: number | 'ignore') {
  const env = {
    PATH: process.env.PATH,
    TENDER_TEST_RUN: process.env.TENDER_TEST_RUN,
    NO_COLOR: '1',
    HOME: '/tmp',
    LANG: 'C.UTF-8',
    WINEPREFIX: PREFIX,
    WINEDEBUG: '-all',
    // Without these, Wine would offer to download .NET and a browser, and would open a debugger at a crash.
    WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe,winedbg.exe=',
  }
  const args = [...IN_ROOT, root, `--wd=${folder}`, '/bin/sh', '-c', RUN_AND_JOIN, 'sh', ...command]
  return ['unshare', args, { env, stdio: ['ignore', stdio, stdio] }] satisfies Parameters<typeof requireStep>
}

export async function ensureWine(): Promise<void> {
  if (existsSync(WINE_ROOT)) return
  await makeAtomically(WINE_ROOT, async (scratch) => {
    const root = join(scratch, 'root')
    for (const deb of await download(scratch)) await runQuietly('dpkg-deb', ['--extract', deb, root])
    for (const name of ['bin', 'lib', 'lib64']) symlinkSync(`usr/${name}`, join(root, name))
    for (const name of ['dev', 'proc', 'tmp']) mkdirSync(join(root, name))
    writeFileSync(join(root, 'etc/hosts'), '127.0.0.1 localhost\n')
    addZlib(root)
    const [file, args, options] = underWine(root, '/', ['wineboot', '--init'], 'ignore')
    // This is outside the test gate, so it is given a network of its own, with nothing in it.
    await requireStep(file, ['--net', ...args], options)
    return root
  })
}

/** apt checks the packages against Debian's keys. It is given lists of its own, so the system's stay as they are. */
async function download(folder: string): Promise<string[]> {
  const sources = join(folder, 'sources.list')
  writeFileSync(sources, `deb [arch=amd64 signed-by=${KEYRING}] ${await debianMirror()} ${SUITE} main\n`)
  mkdirSync(join(folder, 'lists/partial'), { recursive: true })
  const options = [
    `Dir::Etc::SourceList=${sources}`,
    'Dir::Etc::SourceParts=-',
    `Dir::State::Lists=${folder}/lists`,
    'Dir::State::status=/dev/null',
    `Dir::Cache=${folder}`,
    'Acquire::Languages=none',
  ].flatMap((option) => ['--option', option])
  await runQuietly('apt-get', [...options, 'update', '--error-on=any'])
  await runQuietly('apt-get', [...options, 'download', ...PACKAGES], { cwd: folder })
  return readdirSync(folder).flatMap((name) => (name.endsWith('.deb') ? [join(folder, name)] : []))
}

async function debianMirror(): Promise<string> {
  const listed = await runQuietly('apt-get', ['indextargets', '--no-release-info', '--format', '$(REPO_URI)'])
  const mirror = listed.split('\n').find((address) => address.endsWith('/debian/'))
  if (mirror && existsSync(KEYRING)) return mirror
  throw new SetUpError("Wine is taken from Debian: apt needs a Debian mirror among its sources, and Debian's keys.")
}

/** Wine loads a library from its own folder only if it bears this mark. Debian's package adds it when it is configured. */
function addZlib(root: string): void {
  const library = readFileSync(join(root, 'usr/x86_64-w64-mingw32/lib/zlib1.dll'))
  library.fill(0, 64, 96).write('Wine builtin DLL', 64)
  writeFileSync(join(root, 'usr/lib/x86_64-linux-gnu/wine/x86_64-windows/zlib1.dll'), library)
}
