import { workerData } from 'node:worker_threads'
import { readerCalls } from '../conversations/reader-calls.ts'
import { systemHosts } from '../hosts/hosts.ts'
import { serveInThread } from '../process/worker-thread.ts'
import { READERS } from './readers.ts'

serveInThread(readerCalls(READERS, systemHosts(), workerData as string | null))
