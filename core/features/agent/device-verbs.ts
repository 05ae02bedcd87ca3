// The verbs that are about devices, and need no session.
import { isDevice, versionName } from '../../project/config/device-settings.ts';
import type { Target } from '../../project/target.ts';
import { chooseDevices } from '../../drivers/device/choice.ts';
import type { Toolchain } from '../../drivers/device/device.ts';
import { toolchainFor } from '../../drivers/toolchain-for.ts';
import { messageOf, UserError } from '../../base/errors.ts';

export async function listDevices(): Promise<string> {
  const lists = (['android', 'ios'] as const).map(async (platform) =>
    (await toolchainFor(platform)).list().then(
      (devices) =>
        devices.length === 0
          ? `${platform}: no device`
          : devices.map(
              ({ id, name, version, state }) =>
                `${id} ${JSON.stringify(name)} ${platform} ${version && `${versionName(platform, version)} `}${state}`,
            ),
      (error: unknown) => `${platform}: ${messageOf(error).split('\n')[0]}`,
    ),
  );
  return (await Promise.all(lists)).flat().join('\n');
}

async function deviceOf({ platform, device, name }: Target): Promise<[Toolchain, string]> {
  if (!isDevice(platform))
    throw new UserError(`That needs an Android or iOS target, and ${name} is not one.`);
  const toolchain = await toolchainFor(platform, device);
  if (!toolchain.apps)
    throw new UserError(`Apps cannot be listed or installed through ${toolchain.name}.`);
  const [chosen] = chooseDevices(platform, await toolchain.list(), {}, device.ids);
  return [toolchain, chosen?.id ?? ''];
}

export async function listApps(target: Target): Promise<string> {
  const [toolchain, id] = await deviceOf(target);
  return (await toolchain.apps?.(id))?.join('\n') || 'No app is installed.';
}

export async function installApp(target: Target, file: string): Promise<string> {
  const [toolchain, id] = await deviceOf(target);
  await toolchain.install?.(id, file);
  return `ok: installed on ${id}`;
}
