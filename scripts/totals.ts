// Prints one closing line for all the test reports. Its argument is the exit status of the run that wrote them.
import { globSync, readFileSync } from 'node:fs'

const reports = globSync('test-results/*.xml').map((path) => readFileSync(path, 'utf8'))
const cases = reports.flatMap((report) => report.split('<testcase ').slice(1))
const failed = cases.filter((body) => /<(failure|error)\b/.test(body)).length
const skipped = cases.filter((body) => /<skipped\b/.test(body)).length

// A check that is not a test, such as the linter, counts as one failure.
const failures = process.argv[2] === '0' ? failed : Math.max(failed, 1)
console.log(`${cases.length - failed - skipped} passed, ${failures} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`)
