// The phones and Simulators at hand, for the Studio's lists.
import { readUserFile } from '../../base/files.ts';
import type { DevicePlatform } from '../../drivers/device/device.ts';
import { toolchainFor } from '../../drivers/toolchain-for.ts';
import type { DeviceList, DeviceName } from '../../services/studio/calls/devices.ts';
import type { StudioState } from '../../services/studio/calls/state.ts';
import { resolveFolder } from '../../services/studio/locations.ts';
import { faultOf } from '../../services/studio/store.ts';

const PLATFORMS: DevicePlatform[] = ['android', 'ios'];

export function listDevices(): Promise<DeviceList[]> {
  return Promise.all(
    PLATFORMS.map(async (platform) =>
      (await toolchainFor(platform)).list().then(
        (devices) => ({ platform, devices, fault: null }),
        (error: unknown) => ({ platform, devices: [], fault: faultOf(error) }),
      ),
    ),
  );
}

export async function appsOn({ platform, id }: DeviceName): Promise<string[]> {
  return (await (await toolchainFor(platform)).apps?.(id)) ?? [];
}

export async function installOn({ platform, id }: DeviceName, typed: string): Promise<void> {
  await (await toolchainFor(platform)).install?.(id, resolveFolder(typed));
}

export async function dumpFrom(
  source: { path: string } | { file: File },
): Promise<StudioState['dump']> {
  const { readDump } = await import('../../drivers/read-dump.ts');
  const [name, text] =
    'path' in source
      ? [source.path, await readUserFile(resolveFolder(source.path))]
      : [source.file.name, await source.file.text()];
  return { name, snapshot: readDump(text, name) };
}
