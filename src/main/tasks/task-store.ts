import { createHash } from 'node:crypto'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { taskRecordSchema } from '../../shared/schemas/tasks.ts'
import { hasEnded, type TaskRecord } from '../../shared/tasks.ts'
import type { Run } from '../process/run.ts'
import { readAllStored, removeAbandonedDrafts, removeStored, writeStored } from '../storage/stored-file.ts'
import { TaskLog } from './task-log.ts'

const TASK = { schema: taskRecordSchema }

export type TaskName = Pick<TaskRecord, 'workspaceId' | 'name'>

/** Names a task's files. A hash, so that no name is ever part of a path. */
export function keyOf({ workspaceId, name }: TaskName): string {
  return createHash('sha256').update(`${workspaceId}\0${name}`).digest('hex').slice(0, 32)
}

/** A record and a log for the latest start of each task. Their processes are recorded in the ledger. */
export class TaskStore {
  readonly #folder: string
  readonly #run: Run

  constructor(run: Run) {
    this.#folder = join(run.dataFolder, 'tasks')
    this.#run = run
  }

  /** The tasks of earlier runs. One that had not ended is lost. */
  async read(): Promise<TaskRecord[]> {
    await removeAbandonedDrafts(this.#folder)
    const records: TaskRecord[] = []
    for (const stored of await readAllStored(this.#folder, TASK)) {
      if ('cause' in stored) this.#run.log(stored.cause)
      if (stored.kind !== 'found') continue
      records.push(hasEnded(stored.value) ? stored.value : { ...stored.value, lifecycle: 'lost' })
    }
    return records.sort((a, b) => a.startedAt.localeCompare(b.startedAt))
  }

  write(record: TaskRecord): Promise<void> {
    const path = this.#path(record, 'json')
    return this.#run.saves.save(path, () => writeStored(path, TASK, record))
  }

  logOf(task: TaskName): TaskLog {
    return new TaskLog(this.#path(task, 'log'), this.#run)
  }

  async remove(task: TaskName): Promise<void> {
    const [log, record] = [this.#path(task, 'log'), this.#path(task, 'json')]
    await this.#run.saves.save(log, () => rm(log, { force: true }))
    await this.#run.saves.save(record, () => removeStored(record, TASK))
  }

  #path(task: TaskName, extension: string): string {
    return join(this.#folder, `${keyOf(task)}.${extension}`)
  }
}
