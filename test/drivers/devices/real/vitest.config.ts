import { defineConfig } from 'vitest/config';
import { pageAgent } from '../../../../scripts/page-agent-plugin.ts';

export default defineConfig({
  plugins: [pageAgent()],
  test: {
    include: ['test/drivers/devices/real/*.device.ts'],
    testTimeout: 300_000,
    hookTimeout: 900_000,
  },
});
