import { win32 } from './win32.ts'

/** The handles that Windows predefines, as signed numbers. */
const ROOTS = { HKCU: -0x7fffffff, HKLM: -0x7ffffffe }

/** Accepts text only, and expands the variables in a REG_EXPAND_SZ. */
const RRF_RT_REG_SZ = 0x2

/** The longest value of a variable. */
const VALUE_BYTES = 64 * 1024

/** Undefined for a value that is missing, or that may not be read. */
export function registryText(root: keyof typeof ROOTS, key: string, name: string): string | undefined {
  const bytes = Buffer.alloc(VALUE_BYTES)
  const status = win32().RegGetValueW(ROOTS[root], key, name, RRF_RT_REG_SZ, null, bytes, Uint32Array.of(bytes.length))
  return status === 0 ? bytes.toString('utf16le').split('\0', 1)[0] : undefined
}
