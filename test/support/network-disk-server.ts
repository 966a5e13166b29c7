// A FUSE file system in which every name that begins with `folder` is a folder. It takes a mode on each line of its
// input and echoes it. Its exit closes the device, which fails every call that waits on the mount.
import { execFileSync, spawnSync } from 'node:child_process'
import { constants, openSync, readSync, writeSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { codeOf } from '../../src/shared/errors.ts'

/** A test that is stuck in the mount cannot clean up, so the mount ends by itself. */
const LIFETIME_MS = 100_000
const POLL_MS = 2

const [LOOKUP, GETATTR, INIT, ACCESS] = [1, 3, 26, 34]
/** FORGET, INTERRUPT and BATCH_FORGET. */
const UNANSWERED = [2, 36, 42]
const [ENOENT, ENOSYS] = [2, 38]
const NAME_OFFSET = 40

const [, , path = ''] = process.argv
const device = openSync('/dev/fuse', constants.O_RDWR | constants.O_NONBLOCK)
const options = 'fd=3,rootmode=40000,user_id=0,group_id=0'
execFileSync('mount', ['-i', '-t', 'fuse', '-o', options, 'tender-test', path], {
  stdio: ['ignore', 'ignore', 'inherit', device],
})

function end() {
  if (mode !== 'detached') detach()
  process.exit()
}

function detach() {
  spawnSync('umount', ['--lazy', '--no-canonicalize', '--internal-only', path])
}

/** `fuse_attr` of a folder, after `before` bytes. */
function attributes(node: bigint, before: number) {
  const bytes = Buffer.alloc(before + 88)
  bytes.writeBigUInt64LE(node, before)
  bytes.writeUInt32LE(0o40755, before + 60)
  bytes.writeUInt32LE(2, before + 64)
  return bytes
}

const nodes = new Map()

/** The body of the reply, or an error number. */
function replyTo(request: Buffer) {
  const [operation, node] = [request.readUInt32LE(4), request.readBigUInt64LE(16)]
  if (operation === INIT) return Buffer.from(new Uint32Array([7, 22, 0, 0, 0, 4096]).buffer)
  if (operation === ACCESS) return Buffer.alloc(0)
  if (operation === GETATTR) return attributes(node, 16)
  if (operation !== LOOKUP) return ENOSYS
  const name = request.toString('utf8', NAME_OFFSET)
  if (!name.startsWith('folder')) return ENOENT
  if (!nodes.has(node + name)) nodes.set(node + name, BigInt(nodes.size + 2))
  const entry = attributes(nodes.get(node + name), 40)
  entry.writeBigUInt64LE(nodes.get(node + name), 0)
  return entry
}

function answer(request: Buffer) {
  if (UNANSWERED.includes(request.readUInt32LE(4))) return
  const reply = replyTo(request)
  const message = Buffer.concat([Buffer.alloc(16), typeof reply === 'number' ? Buffer.alloc(0) : reply])
  message.writeUInt32LE(message.length, 0)
  message.writeInt32LE(typeof reply === 'number' ? -reply : 0, 4)
  request.copy(message, 8, 8, 16)
  writeSync(device, message)
}

const buffer = Buffer.alloc(2 ** 17)
const taken: Buffer[] = []
let mode = 'answering'

function serve() {
  try {
    while (mode === 'answering' || mode === 'holding') {
      if (mode === 'answering') taken.splice(0).forEach(answer)
      taken.push(Buffer.from(buffer.subarray(0, readSync(device, buffer))))
    }
  } catch (error) {
    if (codeOf(error) !== 'EAGAIN') throw error
  }
}

setInterval(serve, POLL_MS)
setTimeout(end, LIFETIME_MS)
for (const ending of ['SIGINT', 'SIGTERM', 'SIGHUP', 'uncaughtException']) process.on(ending, end)
createInterface({ input: process.stdin })
  .on('close', end)
  .on('line', (line) => {
    if (line === 'detached') detach()
    console.log((mode = line))
  })
