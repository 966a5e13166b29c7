import { useSyncExternalStore } from 'react'

const thisSecond = (): number => Math.floor(Date.now() / 1000) * 1000

const never = () => (): void => {}

function everySecond(tick: () => void): () => void {
  let timer: number
  const schedule = (): void => {
    timer = window.setTimeout(fire, thisSecond() + 1000 - Date.now())
  }
  const fire = (): void => {
    schedule()
    tick()
  }
  schedule()
  return () => clearTimeout(timer)
}

/** The time in whole seconds, so that all countdowns agree. Unless `ticking`, it sets no timer. */
export function useNow(ticking = true): number {
  return useSyncExternalStore(ticking ? everySecond : never, thisSecond)
}
