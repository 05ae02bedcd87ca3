import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import { pageAgent } from './scripts/page-agent-plugin.ts';

export default defineConfig({
  main: {
    plugins: [pageAgent()],
    build: {
      // The CLI shares its chunks with Electron's main process and runs on plain Node.
      target: 'node22.12',
      // As hundreds of small files, these take longer to load than a short command takes to work.
      externalizeDeps: {
        exclude: [
          'zod',
          'yaml',
          'commander',
          'semver',
          'csv-parse',
          'fastest-levenshtein',
          'kysely',
        ],
      },
      rollupOptions: {
        input: {
          electron: 'electron/main.ts',
          cli: 'core/hosts/cli/main.ts',
          library: 'core/hosts/cli/library.ts',
          'find-browser': 'core/drivers/web/find-browser.ts',
        },
        output: { chunkFileNames: '[name]-[hash].js' },
      },
    },
  },
  preload: {
    build: {
      // A sandboxed preload script cannot be an ES module.
      rollupOptions: { input: { preload: 'electron/preload.ts' }, output: { format: 'cjs' } },
    },
  },
  renderer: {
    root: 'renderer',
    plugins: [react()],
    build: {
      minify: true,
      chunkSizeWarningLimit: 2000,
      rollupOptions: { input: 'renderer/index.html' },
    },
  },
});
