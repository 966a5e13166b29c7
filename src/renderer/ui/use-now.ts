import { useSyncExternalStore } from 'react'
import { roughDuration } from '../../shared/words/figures.ts'

const thisSecond = (): number => Math.floor(Date.now() / 1000) * 1000

const never = () => (): void => {}

/** Ticks by the clock, so that all who listen are drawn in one frame. */
const every =
  (ms: number) =>
  (tick: () => void): (() => void) => {
    let timer: number
    const schedule = (): void => {
      timer = window.setTimeout(fire, ms - (Date.now() % ms))
    }
    const fire = (): void => {
      schedule()
      tick()
    }
    schedule()
    return () => clearTimeout(timer)
  }

const everySecond = every(1000)
const everyHalfMinute = every(30_000)

/** How long ago a time was, in words. Nothing is drawn until they change. */
export function useAge(since: number): string {
  return useSyncExternalStore(everyHalfMinute, () => roughDuration(Date.now() - since))
}

/** The time in whole seconds, so that all countdowns agree. Unless `ticking`, it sets no timer. */
export function useNow(ticking = true): number {
  return useSyncExternalStore(ticking ? everySecond : never, thisSecond)
}
