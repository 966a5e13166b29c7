import { SocketAddress } from 'node:net'
import type { Listener } from '../../../shared/processes.ts'
import { filled, win32 } from './win32.ts'

const TCP_TABLE_OWNER_PID_LISTENER = 3
const ERROR_INSUFFICIENT_BUFFER = 122
const TABLE_BYTES = 16 * 1024

/** The layouts of MIB_TCPROW_OWNER_PID and MIB_TCP6ROW_OWNER_PID. A table is a count of 4 bytes, and then its rows. */
const FAMILIES = [
  { family: 2, size: 24, port: 8, pid: 20, addressIn: (row: Buffer) => row.subarray(4, 8).join('.') },
  { family: 23, size: 56, port: 20, pid: 52, addressIn: ipv6In },
]

/** Every listening TCP socket, attributed to one of `pids` where it is theirs. */
export async function tcpListeners(pids: number[]): Promise<Listener[]> {
  const listeners: Listener[] = []
  for (const layout of FAMILIES) {
    const table = await filled(
      'its ports',
      ERROR_INSUFFICIENT_BUFFER,
      (bytes, size) => win32().GetExtendedTcpTable(bytes, size, 0, layout.family, TCP_TABLE_OWNER_PID_LISTENER, 0),
      TABLE_BYTES,
    )
    for (let index = 0; index < table.readUInt32LE(); index++) {
      const row = table.subarray(4 + index * layout.size)
      const [pid, port] = [row.readUInt32LE(layout.pid), row.readUInt16BE(layout.port)]
      listeners.push({ pid: pids.includes(pid) ? pid : null, address: layout.addressIn(row), port })
    }
  }
  return listeners
}

function ipv6In(row: Buffer): string {
  const address = row.toString('hex', 0, 16).replace(/.{4}(?!$)/g, '$&:')
  return new SocketAddress({ address, family: 'ipv6' }).address
}
