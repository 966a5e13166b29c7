// What the programs of programs.ts can call. Most of it blocks, so that they read from top to bottom, as scripts do.
const child_process = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')

const isWindows = process.platform === 'win32'

/** @param {string | Uint8Array} text */
function print(text) {
  process.stdout.write(text)
}

/** Prints the numbers from `first` to `last`, one to a line. */
function printNumbers(first = 1, last = 1, format = (number = '') => number) {
  print(Array.from({ length: last - first + 1 }, (_, at) => `${format(String(first + at))}\n`).join(''))
}

/** Tells the terminal an agent's state, such as `working`. */
function report(state = '') {
  print(`\x1b]7501;state=${state}\x07`)
}

/** Keeps the program alive once it has come to its end. */
function stay() {
  setTimeout(() => {}, 600_000)
}

function waitFor(file = '') {
  while (!fs.existsSync(file)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10)
}

/** Waits for Enter, or for the end of the input. */
function readLine() {
  const byte = Buffer.alloc(1)
  while (fs.readSync(0, byte) > 0 && byte.toString() !== '\n');
}

function notePid(file = '', pid = process.pid) {
  fs.writeFileSync(file, String(pid))
}

/** Starts an idle program in a session of its own, or on Windows without a console, and writes its PID to `file`. */
function detach(file = '', stdio = /** @type {'ignore' | 'inherit'} */ ('ignore')) {
  const [idle, args] = isWindows ? [process.execPath, ['-e', 'setTimeout(() => {}, 600_000)']] : ['sleep', ['600']]
  const child = child_process.spawn(idle, args, { detached: true, stdio })
  child.unref()
  notePid(file, child.pid)
}

/** Runs the `tender` on PATH. On Windows that is a batch file, which cannot be given a line break. */
function tender(/** @type {string[]} */ ...args) {
  if (!isWindows) return child_process.spawnSync('tender', args)
  return child_process.spawnSync(`tender ${args.map((arg) => `"${arg.replace('\n', ' ')}"`).join(' ')}`, {
    shell: true,
  })
}

/** Hands this process over to another program. Windows cannot, so there it is a child that ends with this one. */
function become(file = '', /** @type {string[]} */ ...args) {
  if (!isWindows) process.execve?.(file, [file, ...args], process.env)
  process.exit(child_process.spawnSync(file, args, { stdio: 'inherit' }).status ?? 1)
}

Object.assign(globalThis, { child_process, fs, path })
Object.assign(globalThis, { print, printNumbers, report, stay, waitFor, readLine, notePid, detach, tender, become })
