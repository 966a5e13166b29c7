import { type RunnerTestFile, TestRunner } from 'vitest'

/** Set by vitest-setup.ts. A global, since this module and that one are not loaded together. */
export const fileEnd = globalThis as { endTestFile?: () => Promise<void> }

/** vitest runs no hook for a file whose tests are all skipped, which would leave that file's folders behind. */
export default class extends TestRunner {
  override async onAfterRunFiles(files: RunnerTestFile[]): Promise<void> {
    await fileEnd.endTestFile?.()
    super.onAfterRunFiles(files)
  }
}
