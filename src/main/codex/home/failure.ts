import { stripVTControlCharacters } from 'node:util'
import { type Failure, type FailureKind, findHints } from '../../../shared/codex/start-failures.ts'
import { messageOf } from '../../../shared/errors.ts'
import type { Exit } from '../../../shared/processes.ts'
import { withoutRejectedValues } from './rejected-values.ts'

/** A failure that has a notice of its own. */
export class CodexError extends Error {
  readonly failure: Failure

  constructor(kind: FailureKind, detail: string, paths: string[] = []) {
    super(detail)
    this.failure = { kind, detail, paths }
  }
}

export function failureOf(error: unknown): Failure {
  return error instanceof CodexError ? error.failure : failureInOutput(messageOf(error))
}

/** Classifies what a Codex that failed has printed. */
export function failureInOutput(output: string): Failure {
  const detail = withoutRejectedValues(stripVTControlCharacters(output)).trim()
  const [hint] = findHints(detail)
  return { kind: hint?.cause ?? 'exits', detail, paths: hint?.cause === 'backfill' && hint.folder ? [hint.folder] : [] }
}

export function describeExit({ code, signal }: Exit): string {
  if (signal) return `Codex was ended by ${signal}.`
  return code === null ? 'Codex ended.' : `Codex exited with status ${code}.`
}
