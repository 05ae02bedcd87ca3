import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/eval/*.eval.ts'],
    disableConsoleIntercept: true,
    testTimeout: 900_000,
    hookTimeout: 900_000,
  },
});
