// SQLite's locks do not cross \\wsl.localhost, so a distro's databases are read by a program inside it.
import * as z from 'zod'
import { messageOf } from '../../shared/errors.ts'
import type { Host } from '../hosts/host.ts'
import type { Row } from './read-only-database.ts'

type Value = string | number

/** Opens a database read-only, runs one statement, and closes it. Rejects with SQLite's own message. */
export type DistroSqlite = (database: string, sql: string, values?: Value[], timeoutMs?: number) => Promise<Row[]>

/** Long enough to ride out a commit. A longer lock is reported as `busy`, and read again later. */
const BUSY_TIMEOUT_MS = 100

const PYTHON = `
import json, os, sqlite3, sys, urllib.parse
path, sql, values = sys.argv[1:]
try:
    uri = 'file://' + urllib.parse.quote(os.fsencode(path)) + '?mode=ro'
    database = sqlite3.connect(uri, uri=True, timeout=${BUSY_TIMEOUT_MS / 1000})
    database.row_factory = sqlite3.Row
    print(json.dumps([dict(row) for row in database.execute(sql, json.loads(values))]))
except sqlite3.Error as error:
    sys.exit(str(error))`

/** A minimal Python comes without the module. */
const HAS_MODULE = 'import importlib.util; print(importlib.util.find_spec("_sqlite3") is not None)'

/** What the two programs and wsl.exe put around SQLite's message. */
const WRAPPING = /^wsl\.exe failed: (?:(?:Parse |Runtime )?[Ee]rror[^:]*: )?(?:in prepare, |stepping, )?| \(\d+\)$/g

const rowsSchema = z.array(z.record(z.string(), z.unknown()))

/** Null when the distro has neither python3 nor sqlite3. Rejects when the distro does not answer. */
export async function findSqlite(host: Host): Promise<DistroSqlite | null> {
  const env = await host.environment()
  const python = await host.which('python3', env)
  if (python && (await host.exec(python, ['-I', '-S', '-c', HAS_MODULE])).trim() === 'True') {
    return reading(host, python, (path, sql, values) => ['-I', '-S', '-c', PYTHON, path, sql, JSON.stringify(values)])
  }
  const shell = await host.which('sqlite3', env)
  return shell ? reading(host, shell, shellArguments) : null
}

function reading(
  host: Host,
  program: string,
  argumentsFor: (database: string, sql: string, values: Value[]) => string[],
): DistroSqlite {
  return async (database, sql, values = [], timeoutMs) => {
    const options = { env: { LC_ALL: 'C.UTF-8' }, timeoutMs }
    const output = await host.exec(program, argumentsFor(database, sql, values), options).catch((error: unknown) => {
      throw new Error(messageOf(error).split('\n')[0]?.replace(WRAPPING, ''))
    })
    return rowsSchema.parse(JSON.parse(output.trim() || '[]'))
  }
}

/** The shell takes a parameter only as an expression, so text goes in as hexadecimal digits. */
function shellArguments(database: string, sql: string, values: Value[]): string[] {
  const parameters = values.map((value, index) => {
    const literal = typeof value === 'number' ? value : `CAST(x'${Buffer.from(value).toString('hex')}' AS TEXT)`
    return `.parameter set ?${index + 1} "${literal}"`
  })
  const options = ['-readonly', '-batch', '-bail', '-json', '-init', '/dev/null']
  return [...options, database, `.timeout ${BUSY_TIMEOUT_MS}`, ...parameters, sql]
}
