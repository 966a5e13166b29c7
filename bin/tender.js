#!/usr/bin/env node
import { runCli } from '../launcher/cli.js'

await runCli(process.argv.slice(2))
