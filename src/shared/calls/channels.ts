export const CALL_CHANNEL = 'tender:call'
export const QA_CHANNEL = 'tender:qa'

export function eventChannel(name: string): string {
  return `tender:event:${name}`
}
