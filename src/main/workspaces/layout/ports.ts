import { PORTS_EACH } from '../../../shared/workspace.ts'

/** Above the ports that dev servers choose, and below those that the systems hand out for outgoing connections. */
const FIRST_PORT = 21_000

/** The first port of a block that no workspace has: `wanted` if that is free, and otherwise the lowest. */
export function freePort(workspaces: { port: number }[], wanted = 0): number {
  const isFree = (port: number): boolean => workspaces.every((other) => Math.abs(other.port - port) >= PORTS_EACH)
  if (wanted > 0 && isFree(wanted)) return wanted
  let port = FIRST_PORT
  while (!isFree(port)) port += PORTS_EACH
  return port
}
