import type { Bridge, CallName, Input, Output } from '../shared/calls/contract.ts'
import { messageOf } from '../shared/errors.ts'
import { showToast } from './store.ts'

declare global {
  interface Window {
    tender: Bridge
    /** Only with TENDER_QA=1. */
    tenderQa?: { paneText(paneId: string, lastRows?: number): string | null }
  }
}

export async function call<Name extends CallName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
  const reply = await window.tender.call(name, input)
  if ('error' in reply) throw new Error(reply.error)
  return reply.value
}

/** A call whose effect shows in the next state, and whose failure shows as a toast. */
export function act<Name extends CallName>(name: Name, input: Input<Name>): void {
  call(name, input).catch(showError)
}

export function showError(error: unknown): void {
  showToast(messageOf(error), 'error')
}
