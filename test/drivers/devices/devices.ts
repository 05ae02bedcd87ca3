// Stand-in devices for a test file, and targets that run on them.
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll } from 'vitest';
import { parseProject } from '../../../core/project/project.ts';
import { backendsFor } from '../../../core/drivers/backend-for.ts';
import { runYaml, scenarioOf } from '../../fixtures/run-steps.ts';
import { startAdb } from './stand-ins/android.ts';
import { startMac } from './stand-ins/ios.ts';
import { APP_ID } from './stand-ins/phone.ts';

export const NO_ADB = process.env.REINS_TEST_NO_ADB;

export function configOf(platform, { app = {}, ...settings } = {}) {
  return JSON.stringify({
    targets: { phone: { platform, app: { id: APP_ID, ...app }, ...settings } },
  });
}

/** A started backend that `runYaml` runs on, with its target's own settings. */
export async function deviceBackend(platform, settings, { root = process.cwd(), ids = [] } = {}) {
  const [{ device, ...target }] = parseProject(
    configOf(platform, settings),
    join(root, 'reins.config.yaml'),
  ).targets;
  const [backend] = await backendsFor({ ...target, device: { ...device, ids } });
  Object.assign(backend, { settings: { platform, device, url: '', network: target.network } });
  await backend.start();
  return backend;
}

/** The tools of one platform, with no device until a test plugs one in. */
export function useTools(platform, { keepsDevices = false } = {}) {
  const backends = [];
  const closeBackends = () => Promise.all(backends.splice(0).map((backend) => backend.close()));
  let tools;
  beforeAll(async () => {
    tools = await (platform === 'ios' ? startMac() : startAdb());
    const before = { ...process.env };
    Object.assign(process.env, tools.env);
    return () =>
      Object.keys(tools.env).forEach((name) =>
        name in before ? (process.env[name] = before[name]) : delete process.env[name],
      );
  });
  if (!keepsDevices) afterEach(() => closeBackends().then(tools.unplugAll));
  afterAll(() => closeBackends().then(tools.stop));

  const connect = async (settings, options) => {
    const backend = await deviceBackend(platform, settings, options);
    backends.push(backend);
    return backend;
  };
  return {
    plug: (options) => tools.plug(options),
    connect,
    /** A device with that app, and a way to run steps on it that gives why they failed, or null. */
    async withApp(app, settings = {}, device = {}) {
      const phone = Object.assign(await tools.plug(device), { app });
      const backend = await connect(settings);
      const runAll = (steps, keys = '', more = {}) =>
        runYaml(scenarioOf(steps, keys), backend, more);
      return {
        phone,
        backend,
        runAll,
        run: async (...args) => (await runAll(...args)).failures[0],
      };
    },
  };
}

export const title = (label = 'Shop') => ({ role: 'heading', id: 'title', label });
export const button = (label, more = {}) => ({ role: 'button', label, ...more });
export const field = (id, more = {}) => ({ role: 'textbox', id, label: id, ...more });
