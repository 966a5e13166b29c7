import { workerData } from 'node:worker_threads'
import { indexFunctions, type IndexThreadData } from '../history/index-thread.ts'
import { serveInThread } from '../process/worker-thread.ts'
import { READERS } from './readers.ts'

serveInThread(indexFunctions(READERS, workerData as IndexThreadData))
