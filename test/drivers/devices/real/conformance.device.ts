// `npm run test:device -- android|ios [id]`: the conformance suite on a phone, an emulator or a Simulator.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll } from 'vitest';
import { conformance } from '../../conformance.ts';
import { deviceBackend } from '../devices.ts';
import { BUILDERS } from './build-app.ts';

const { REINS_DEVICE_PLATFORM: platform, REINS_DEVICE_ID: id } = process.env;
let backend;

beforeAll(async () => {
  const folder = mkdtempSync(join(tmpdir(), 'reins-widgets-'));
  backend = await deviceBackend(
    platform,
    { app: { path: BUILDERS[platform](folder) } },
    { ids: id ? [id] : [] },
  );
  return () => backend.close().then(() => rmSync(folder, { recursive: true }));
});

function app(widgets) {
  backend.settings.device.launch = { env: { WIDGETS: JSON.stringify(widgets) }, args: [] };
  return backend;
}

conformance(app, { isDevice: true, isAndroid: platform === 'android' });
