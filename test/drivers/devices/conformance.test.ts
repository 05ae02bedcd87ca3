import { beforeAll, describe } from 'vitest';
import { conformance, nodesOf } from '../conformance.ts';
import { deviceBackend, NO_ADB, useTools } from './devices.ts';
import { startAppium } from './stand-ins/appium.ts';

/** One device serves every test. `connect` gives it with its backend, and what ends them. */
function conforms(platform, connect) {
  let phone, backend;
  beforeAll(async () => {
    ({ phone, backend } = await connect());
    return () => phone.url && phone.stopServer();
  });
  const app = (widgets) => {
    phone.app = () => nodesOf(widgets);
    return backend;
  };
  conformance(app, { isDevice: true, isAndroid: platform === 'android' });
}

describe.skipIf(NO_ADB)('the Android driver', () => {
  const tools = useTools('android', { keepsDevices: true });
  conforms('android', () => tools.withApp());
});

describe('the iOS driver', () => {
  const tools = useTools('ios', { keepsDevices: true });
  conforms('ios', () => tools.withApp());
});

describe.each(['android', 'ios'])('the Appium driver for %s', (platform) => {
  conforms(platform, async () => {
    const phone = await startAppium(platform);
    return {
      phone,
      backend: await deviceBackend(platform, { driver: { appium: { url: phone.url } } }),
    };
  });
});
