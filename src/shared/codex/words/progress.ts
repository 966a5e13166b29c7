import { conversations, count, sizeOutOf } from '../../words/figures.ts'
import type { Progress } from '../index-status.ts'

/** `1,800 of 4,829 conversations · 5.2 of 14.0 GB` */
export function progressText({ filesDone, filesTotal, bytesDone, bytesTotal }: Progress): string {
  return `${count(filesDone)} of ${conversations(filesTotal)} · ${sizeOutOf(bytesDone, bytesTotal)}`
}

/** How far indexing has come, from 0 to 1. By bytes, since that is what indexing time follows. */
export function fractionDone({ bytesDone, bytesTotal }: Progress): number {
  return bytesTotal === 0 ? 0 : bytesDone / bytesTotal
}
