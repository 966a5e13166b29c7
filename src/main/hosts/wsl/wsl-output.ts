// wsl.exe mixes its own messages into a program's output: warnings on standard error, and its failure on standard
// output.
import { systemText } from '../system-text.ts'

/** Matched against bytes, since older versions warn in UTF-16 beside a Linux program's UTF-8. */
const WARNINGS = [
  /(?:\xff\xfe)?w\0s\0l\0:\0 \0[^]*?\n\0/g,
  /^wsl: .*\r?\n/gm,
  /^<\d>(?:WSL|init)\b.*Failed to translate.*\r?\n/gm,
]

/** The -1 with which wsl.exe exits when it has failed itself, as Windows gives it and as a byte. */
const OWN_FAILURE: unknown[] = [0xff_ff_ff_ff, 0xff]

/** What a failed wsl.exe says of the cause, or else what its program says. A program's output may hold secrets, and is left out. */
export function wslFailureText(stdout: Buffer, stderr: Buffer, code: unknown): string {
  const output = systemText(stdout)
  // Only a Windows program ends its lines like this.
  const isOwn = OWN_FAILURE.includes(code) || output.endsWith('\r\n')
  const rest = WARNINGS.reduce((bytes, warning) => bytes.replace(warning, ''), stderr.toString('latin1'))
  return (isOwn ? output : '') + systemText(Buffer.from(rest, 'latin1'))
}
