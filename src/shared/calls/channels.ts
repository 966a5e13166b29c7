export const CALL_CHANNEL = 'tender:call'

export function eventChannel(name: string): string {
  return `tender:event:${name}`
}
