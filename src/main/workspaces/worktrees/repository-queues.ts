import pLimit, { type LimitFunction } from 'p-limit'

/** A queue for each repository, which runs one job at a time. */
export function repositoryQueues(): {
  of(hostId: string, repository: string): LimitFunction
  drained(): Promise<unknown>
} {
  const queues = new Map<string, LimitFunction>()
  return {
    of(hostId, repository) {
      const queue = queues.get(`${hostId} ${repository}`) ?? pLimit(1)
      queues.set(`${hostId} ${repository}`, queue)
      return queue
    },
    drained: () => Promise.all([...queues.values()].map((queue) => queue(() => {}))),
  }
}
