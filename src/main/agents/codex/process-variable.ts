import { readFile } from 'node:fs/promises'

/** A variable that a local process was started with. Null if it is not set, or cannot be read, as outside Linux. */
export async function variableOf(pid: number, name: string): Promise<string | null> {
  const environment = await readFile(`/proc/${pid}/environ`, 'utf8').catch(() => '')
  const entry = environment.split('\0').find((candidate) => candidate.startsWith(`${name}=`))
  return entry?.slice(name.length + 1) || null
}
