import { describe, test } from 'vitest'
import { SIGNAL_MATRIX } from '../process/fixtures/signal-matrix.ts'
import { recoveryInMidIndex } from './fixtures/mid-index.ts'

describe.runIf(process.platform === 'linux')('in mid-index, tender recover', () => {
  const { diesCleanly } = recoveryInMidIndex()

  test.each(SIGNAL_MATRIX)('dies of the first signal and leaves nothing: $title', diesCleanly)
})
