import { useEffect, useState } from 'react'

/** The time, renewed each second while `ticking`. An idle window sets no timer. */
export function useNow(ticking = true): number {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    if (!ticking) return undefined
    const tick = (): void => setNow(Date.now())
    const timers = [setTimeout(tick), setInterval(tick, 1000)]
    return () => timers.forEach(clearInterval)
  }, [ticking])
  return now
}
