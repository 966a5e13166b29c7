import type { Host } from '../hosts/host.ts'
import { type Hosts, hostsFrom, systemHosts } from '../hosts/hosts.ts'
import { WorkerThread } from './worker-thread.ts'

/** This system's hosts, with no listing read on the main thread. Outside Linux, other programs do the reading anyway. */
export function threadedHosts(listingWorker: string): Hosts {
  const hosts = systemHosts()
  if (process.platform !== 'linux') return hosts
  const thread = new WorkerThread<Pick<Host, 'processes' | 'listeners'>>(listingWorker)
  return hostsFrom({
    ...hosts.local,
    processes: () => thread.call('processes'),
    listeners: (pids) => thread.call('listeners', pids),
  })
}
