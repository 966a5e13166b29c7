// Reading /proc is synchronous, and takes long among thousands of processes, so the app does it here.
import { linuxHost } from '../hosts/linux/linux-host.ts'
import { serveInThread } from './worker-thread.ts'

serveInThread({ processes: () => linuxHost.processes(), listeners: (pids: number[]) => linuxHost.listeners(pids) })
