import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'

// The targets are those of the compat runtime, the oldest that Tender runs on.
const NODE = 'node18.15'
const CHROMIUM = 'chrome114'

/** Chunks lie beside the entries, so that `__dirname` is the same folder in every module. */
const commonJs = { format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: '[name]-[hash].cjs' } as const

export default defineConfig({
  main: {
    build: {
      target: NODE,
      rolldownOptions: {
        input: {
          desktop: 'src/main/desktop/main.ts',
          cli: 'src/cli/main.ts',
          'index-worker': 'src/main/codex/index-worker.ts',
          guardian: 'src/main/process/guardian-main.ts',
        },
        preserveEntrySignatures: 'allow-extension',
        output: commonJs,
      },
    },
  },
  preload: {
    build: {
      target: NODE,
      rolldownOptions: { input: { index: 'src/preload/index.ts' }, output: commonJs },
    },
  },
  renderer: {
    plugins: [react()],
    build: {
      target: CHROMIUM,
      minify: true,
      // The page is read from disk, where one large file costs nothing.
      chunkSizeWarningLimit: Infinity,
    },
  },
})
