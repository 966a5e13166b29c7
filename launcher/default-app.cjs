// Stands in for Electron's default app, which the compat runtime lacks: electron [-r FILE] [--FLAG…] APP_FOLDER
const Module = require('node:module')
const { join, resolve } = require('node:path')
const { app } = require('electron')

// Playwright calls this, and Node 18 lacks it.
process.getBuiltinModule ??= require

const args = process.argv.slice(1)
const isPreload = (_, index) => args[index - 1] === '-r'
const folder = resolve(args.find((arg, index) => !arg.startsWith('-') && !isPreload(arg, index)) ?? '.')
const manifest = require(join(folder, 'package.json'))

Object.defineProperty(process, 'defaultApp', { value: true })
app.setName(manifest.productName ?? manifest.name)
app.setVersion(manifest.version)
app.setAppPath(folder)
app.setPath('userData', app.commandLine.getSwitchValue('user-data-dir') || join(app.getPath('appData'), app.name))

for (const preload of args.filter(isPreload)) require(preload)
Module._load(join(folder, manifest.main), module, true)
