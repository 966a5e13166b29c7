const UNITS = ['B', 'kB', 'MB', 'GB', 'TB']

export function count(value: number): string {
  return value.toLocaleString('en-US')
}

export function counted(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? '' : 's'}`
}

export function conversations(value: number): string {
  return counted(value, 'conversation')
}

function scaleOf(bytes: number): number {
  return Math.min(UNITS.length - 1, Math.floor(Math.log10(Math.max(1, bytes)) / 3))
}

function scaled(bytes: number, scale: number): string {
  return (bytes / 1000 ** scale).toFixed(scale === 0 ? 0 : 1)
}

export function size(bytes: number): string {
  return `${scaled(bytes, scaleOf(bytes))} ${UNITS[scaleOf(bytes)]}`
}

/** `11:42` */
export function countdown(ms: number): string {
  const seconds = Math.max(0, Math.ceil(ms / 1000))
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`
}

/** `3 s`, `6 min`, `2 h` */
export function duration(ms: number): string {
  const seconds = Math.max(1, Math.round(ms / 1000))
  if (seconds < 90) return `${seconds} s`
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`
  return seconds < 172_800 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86_400)} d`
}

/** `<1 min`, `6 min`, `2 h`, for a time that is not drawn again each second. */
export function roughDuration(ms: number): string {
  return ms < 60_000 ? '<1 min' : ms < 120_000 ? '1 min' : duration(ms - (ms % 60_000))
}

/** `5.2 of 14.0 GB` */
export function sizeOutOf(bytes: number, totalBytes: number): string {
  return `${scaled(bytes, scaleOf(totalBytes))} of ${size(totalBytes)}`
}
