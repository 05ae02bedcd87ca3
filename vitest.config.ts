import { defineConfig } from 'vitest/config';
import { pageAgent } from './scripts/page-agent-plugin.ts';

export default defineConfig({
  plugins: [pageAgent()],
  test: {
    setupFiles: ['test/fixtures/load-features.ts'],
    include: ['test/**/*.test.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
  },
});
