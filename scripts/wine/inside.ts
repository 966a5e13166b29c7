// The first program of a run under Wine. Wine sets TEMP itself, so only from in here can it be changed.
import { spawnSync } from 'node:child_process'
import { resolve } from 'node:path'

const temporary = resolve('../Temp')
const env = { ...process.env, TEMP: temporary, TMP: temporary, TENDER_TEST_WINE: '1' }
process.exitCode = spawnSync(process.execPath, process.argv.slice(2), { env, stdio: 'inherit' }).status ?? 1
