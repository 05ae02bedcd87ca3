import { defineConfig } from 'vitest/config';
import { pageAgent } from '../../scripts/page-agent-plugin.ts';

export default defineConfig({
  plugins: [pageAgent()],
  test: {
    include: ['test/bench/**/*.measure.ts'],
    // One benchmark must not slow another.
    fileParallelism: false,
    disableConsoleIntercept: true,
    testTimeout: 3_600_000,
    hookTimeout: 3_600_000,
  },
});
