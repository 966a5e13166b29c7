// The app's executable runs this as Node. What it starts in turn, the app itself above all, must not be run so.
delete process.env.ELECTRON_RUN_AS_NODE

const { join } = require('node:path')

// Chromium refuses to start its sandbox as root.
const args = process.getuid?.() === 0 ? ['--no-sandbox'] : []
const launcher = { electron: async () => ({ file: process.execPath, args }) }

require(join(__dirname, '../app.asar/out/main/cli.cjs')).main(process.argv.slice(2), launcher)
