import { chmodSync, cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { configOf, NO_ADB, title, useTools } from '../drivers/devices/devices.ts';
import { end, startServer } from '../e2e/fixtures/processes.ts';
import { connect } from '../features/agent/mcp-client.ts';
import { projectFor, startShop } from '../features/ai/projects.ts';
import { check, DONE, FILLS_THE_CART, KEY } from '../features/ai/stand-ins.ts';
import { startShopApi } from '../features/api/fixtures.ts';
import { tempFolder } from '../fixtures/temp-folder.ts';
import { flow } from '../hosts/cli/cli.ts';
import { NO_TEAM } from '../hosts/team/services.ts';
import {
  downloadsIn,
  gitUrl,
  install,
  megabytesIn,
  packagesIn,
  packTarball,
  run,
} from './installed.ts';

const android = NO_ADB ? undefined : useTools('android');

function useInstall(installInto) {
  const installed = {
    reins: (args, cwd, env) => run(process.execPath, [installed.cli, ...args], cwd, env),
  };
  beforeAll(async () => {
    const folder = mkdtempSync(join(tmpdir(), 'reins install '));
    const modules = await installInto(folder);
    const home = join(modules, 'reins');
    Object.assign(installed, { folder, modules, home, cli: join(home, 'scripts', 'reins.js') });
    return () => rmSync(folder, { recursive: true, force: true });
  }, 600_000);
  return installed;
}

function itWorks(installed) {
  const { reins } = installed;

  test('takes at most 100 MB in 120 packages', () => {
    expect(megabytesIn(installed.modules)).toBeLessThanOrEqual(100);
    expect(packagesIn(installed.modules).length).toBeLessThanOrEqual(120);
  });

  test('replays a web flow, as `npx reins`', async () => {
    const { cwd } = await projectFor(await startShop());
    cpSync(join(installed.home, 'resources/demo/scenarios'), join(cwd, 'scenarios'), {
      recursive: true,
    });
    const bin = join(installed.modules, '.bin', 'reins');
    expect(await run(bin, ['run', 'scenarios/purchase.yaml'], cwd)).toMatch(/1 passed.*\nPASS /);
  });

  test('plans and runs the tests of an API and its MQTT events, and checks both contracts', async () => {
    const { cwd } = await startShopApi();
    await reins(['plan', '--all', '--out', 'scenarios/all.yaml'], cwd);
    expect(await reins(['run'], cwd)).toMatch(/\d+ passed.*\nPASS /);
    expect(await reins(['doctor'], cwd)).toMatch(/contracts are valid[^]*broker takes/);
  });

  test('shows a page to an MCP client', async () => {
    const { cwd } = await projectFor(await startShop());
    const { call } = await connect([installed.cli, 'mcp'], cwd);
    expect(await call('session', { action: 'start' })).toContain('@signin.email');
  });

  test.skipIf(NO_TEAM)('serves a trial, with its pages, and takes a run', async () => {
    const data = tempFolder({});
    chmodSync(data, 0o755);
    const args = [installed.cli, 'serve', '--trial', '--port=0', `--data=${data}`];
    const { child, url } = await startServer(args, {});
    onTestFinished(() => end(child));
    expect(await (await fetch(url)).text()).toContain('<div id="root">');
    const { cwd } = await projectFor(await startShop(), [], {
      files: { 'scenarios/a.yaml': flow('tap: { id: signin.email }') },
    });
    await reins(['run'], cwd);
    const [runId] = readdirSync(join(cwd, 'runs'));
    expect(await reins(['push', runId, `--server=${url}`], cwd)).toContain('Pushed ');
  });
}

describe('an install from the tarball', () => {
  const installed = useInstall(async (folder) =>
    install(await packTarball(folder), folder, ['--prefer-offline']),
  );
  itWorks(installed);

  test('holds no stray file', () => {
    const SHIPPED =
      /^(out\/(main|preload|renderer)|native\/(android|ios)|resources|scripts\/launcher)\/|^(scripts\/reins.js|package.json|README.md)$/;
    const STRAY = /\/(runs\/|\.)|\.(test|spec)\.|\.(map|log|db|pem|tgz)$/;
    const names = readdirSync(installed.home, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => join(parentPath, name).slice(installed.home.length + 1));
    // The demo's .env holds the password that its shop takes from anyone.
    expect(names.filter((name) => !SHIPPED.test(name) || STRAY.test(name))).toEqual([
      'resources/demo/.env',
    ]);
  });

  test.each([
    ['main', /^## pg [\d.]+ \(MIT\)\n\n(By .*\n\n)?MIT License\n/m],
    // Its NOTICE file says so.
    ['main', /^## @asyncapi\/specs ((?!\n## )[^])*Copyright [\d-]+ AsyncAPI Initiative/m],
    ['renderer', /^## react [\d.]+ \(MIT\)\n\nMIT License\n/m],
  ])('has the notices of what is bundled in out/%s (%#)', (part, notice) => {
    const file = join(installed.home, 'out', part, 'THIRD-PARTY-NOTICES.md');
    expect(notice.test(readFileSync(file, 'utf8'))).toBe(true);
  });

  test.each([{}, { provider: 'bedrock', model: 'eu.anthropic.claude' }])(
    'records with a stand-in for a model: %j',
    async (ai) => {
      const script = [
        ...FILLS_THE_CART,
        ({ ref }) => [check('text', ref('@cart.total'), '$8.50'), DONE],
      ];
      const { cwd } = await projectFor(await startShop(), script, { ai });
      const env = {
        ANTHROPIC_API_KEY: KEY,
        AWS_BEARER_TOKEN_BEDROCK: KEY,
        AWS_REGION: 'eu-west-1',
      };
      await installed.reins(['record', '--goal', 'Buy', '--secret', 'SHOP_PASSWORD'], cwd, env);
      expect(readFileSync(join(cwd, 'scenarios/buy.yaml'), 'utf8')).toContain('equals: $8.50');
    },
  );

  test.skipIf(NO_ADB)("installs Android's server and helper on a stand-in", async () => {
    const phone = Object.assign(await android.plug({ hasServer: false }), { app: () => [title()] });
    const cwd = tempFolder({
      'reins.config.yaml': configOf('android'),
      'scenarios/a.yaml': flow(
        'setClipboard: { text: a }',
        'assert: [{ clipboard: { equals: a } }]',
      ),
    });
    await installed.reins(['run', '--keep=failures'], cwd);
    expect(phone.calls.filter((call) => call.startsWith('install '))).toEqual([
      'install io.appium.uiautomator2.server',
      'install io.appium.uiautomator2.server.test',
      'install io.appium.settings',
    ]);
  });
});

describe('an install from a git URL', () => {
  const installed = useInstall(async (folder) =>
    install(await gitUrl(folder), folder, [`--cache=${join(folder, 'cache')}`]),
  );
  itWorks(installed);

  test('downloads under 120 MB of packages, and none of the tools', () => {
    const downloads = downloadsIn(join(installed.folder, 'cache'));
    expect(downloads.reduce((sum, { size }) => sum + size, 0) / 1e6).toBeLessThan(120);
    const wasFetched = (name) => downloads.some(({ key }) => key.includes(`/${name}/-/`));
    expect(['vite', 'vitest', 'typescript', 'electron-builder'].filter(wasFetched)).toEqual([
      'vite',
    ]);
  });
});
