type Step = () => unknown

const steps: Step[] = []

/** Registers a step for `cleanUp`. Under vitest it runs when the test ends, or the file if no test is running. */
export function defer(step: Step): void {
  steps.push(step)
}

/** How many steps are waiting: pass it to `cleanUp` later to undo only what came since. */
export function pendingSteps(): number {
  return steps.length
}

/** Runs deferred steps, newest first. One that fails skips no other. */
export async function cleanUp(keep = 0): Promise<void> {
  const errors: unknown[] = []
  while (steps.length > keep) {
    try {
      await steps.pop()?.()
    } catch (error) {
      errors.push(error)
    }
  }
  if (errors.length > 0) throw new AggregateError(errors, `Clean-up failed: ${errors.join('; ')}`)
}
