// Reads an agent's own files. None is ever written, and one that is missing or of an unknown form says nothing.
import { open, readFile } from 'node:fs/promises'
import type * as z from 'zod'

/** A conversation's file can be of any size, and what is wanted lies at one of its ends. */
const END_BYTES = 256 * 1024

export async function readJson<T>(path: string, schema: z.ZodType<T>): Promise<T | undefined> {
  return parse(await readFile(path, 'utf8').catch(() => ''), schema)
}

/** The lines at one end of a JSON Lines file that fit the schema. */
export async function readEnd<T>(path: string, end: 'first' | 'last', schema: z.ZodType<T>): Promise<T[]> {
  const file = await open(path).catch(() => null)
  if (!file) return []
  try {
    const position = end === 'first' ? 0 : Math.max(0, (await file.stat()).size - END_BYTES)
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(END_BYTES), position })
    return buffer
      .toString('utf8', 0, bytesRead)
      .split('\n')
      .flatMap((line) => parse(line, schema) ?? [])
  } finally {
    await file.close()
  }
}

function parse<T>(text: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.safeParse(JSON.parse(text)).data
  } catch {
    return undefined
  }
}
