import type { AdbServerClient } from '@yume-chan/adb';
import type { Target } from '../../project/target.ts';
import { messageOf, UserError } from '../../base/errors.ts';
import type { Device, Toolchain } from '../device/device.ts';
import { comesTrue } from '../device/polling.ts';
import type { DeviceInfo } from '../../engine/driver.ts';
import { AdbLink } from './adb-link.ts';
import { adb, adbServer, installApk } from './adb-server.ts';
import { AndroidDevice } from './android-device.ts';
import { installServer, ServerAutomator } from './server-automator.ts';
import { ShellAutomator } from './shell-automator.ts';

const SERVER_API_LEVEL = 26;
const BOOT_SECONDS = 120;
const ANSWER_MS = 5000;

const FAULTS = {
  unauthorized: [
    'has not allowed this computer to debug it',
    'unlock it, and accept "Allow USB debugging?"',
  ],
  offline: ['is offline', 'plug it in again, or run `adb reconnect offline`'],
} as const;

async function withLink<Result>(
  id: string,
  work: (link: AdbLink) => Promise<Result>,
): Promise<Result> {
  const link = await AdbLink.open(await adbServer(), id, id);
  return work(link).finally(() => link.close());
}

async function describe({ serial: id, state, model }: AdbServerClient.Device): Promise<DeviceInfo> {
  const known = {
    id,
    platform: 'android',
    name: model?.replaceAll('_', ' ') ?? id,
    version: '',
  } as const;
  const silence = new Promise<undefined>((resolve) =>
    setTimeout(resolve, ANSWER_MS, undefined).unref(),
  );
  const properties =
    state === 'device' &&
    (await Promise.race([
      withLink(id, (link) => link.output('getprop')).catch(() => undefined),
      silence,
    ]));
  if (!properties) {
    const trouble = state === 'unauthorized' ? state : 'offline';
    const [fault, remedy] = FAULTS[trouble];
    return { ...known, state: trouble, fault: { message: `The device ${id} ${fault}.`, remedy } };
  }
  const values = new Map(
    properties.matchAll(/^\[(.+?)\]: \[(.*)\]\r?$/gm).map(([, name, value]) => [name, value]),
  );
  return {
    ...known,
    name:
      values.get('ro.boot.qemu.avd_name') ??
      values.get('ro.kernel.qemu.avd_name') ??
      values.get('ro.product.model') ??
      known.name,
    version: values.get('ro.build.version.sdk') ?? '',
    state: values.get('sys.boot_completed') === '1' ? 'ready' : 'booting',
  };
}

async function automate(info: DeviceInfo, link: AdbLink, { device }: Target): Promise<Device> {
  const hasBooted = async (): Promise<boolean> =>
    (await link.output('getprop', 'sys.boot_completed')) === '1';
  if (info.state === 'booting' && !(await comesTrue(BOOT_SECONDS, hasBooted)))
    throw new UserError(`${info.name} has not finished booting after ${BOOT_SECONDS} s.`);
  const apiLevel = Number(info.version);
  const plain = (cause?: string): Device =>
    new AndroidDevice(
      info,
      link,
      new ShellAutomator(link, apiLevel),
      cause &&
        `${info.name} is driven without the UiAutomator2 server, so slowly, and with no pinch, clipboard or text beyond ASCII. ${cause}`,
    );
  if (!device.usesServer) return plain();
  if (apiLevel < SERVER_API_LEVEL) return plain('The server needs Android 8.');
  const refusal = await installServer(link).catch(messageOf);
  link.lost.throwIfAborted();
  if (refusal) return plain(refusal);
  const server = new ServerAutomator(link, info.name, apiLevel);
  await server.start().catch(async (error: unknown) => {
    await server.close();
    throw error;
  });
  return new AndroidDevice(info, link, server);
}

export const androidToolchain: Toolchain = {
  name: 'adb',

  capabilitiesFor: ({ network, device }) => [
    'webView',
    ...(network ? (['network'] as const) : []),
    ...(device.usesServer ? (['touch'] as const) : []),
  ],

  checks: () => [async () => (await adb('version')).stdout.split('\n')[0]?.trim() ?? 'adb'],

  async list() {
    const devices = await (await adbServer()).getDevices(['device', 'unauthorized', 'offline']);
    return Promise.all(devices.map(describe));
  },

  async connect(info, target) {
    const link = await AdbLink.open(await adbServer(), info.id, info.name);
    return automate(info, link, target).catch(async (error: unknown) => {
      await link.close();
      throw error;
    });
  },

  async apps(id) {
    const listed = await withLink(id, (link) => link.output('pm', 'list', 'packages', '-3'));
    return [...listed.matchAll(/^package:(?!io\.appium\.)(\S+)/gm)]
      .map(([, name = '']) => name)
      .sort();
  },

  install: installApk,
};
