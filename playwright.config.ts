import { defineConfig } from '@playwright/test';

const withoutElectron = Boolean(process.env.REINS_TEST_NO_ELECTRON);

export default defineConfig<{ host: 'electron' | 'browser' }>({
  testDir: 'test/e2e',
  testMatch: '*.spec.ts',
  workers: 1,
  retries: 0,
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
  projects: [
    { name: 'electron', use: { host: 'electron' }, grepInvert: /@browser-only/ },
    // The hosts share all but their connection, so a few journeys cover the second one.
    { name: 'browser', use: { host: 'browser' }, grep: withoutElectron ? undefined : /@browser/ },
    {
      name: 'soak',
      testDir: 'test/soak',
      timeout: 1_800_000,
      use: { host: withoutElectron ? 'browser' : 'electron' },
    },
    {
      name: 'screenshots',
      testDir: 'test/e2e/screenshots',
      testMatch: '*.shots.ts',
      timeout: 600_000,
      use: { host: 'browser' },
    },
  ],
});
