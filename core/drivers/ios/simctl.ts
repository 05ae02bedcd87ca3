import { z } from 'zod';
import { UserError } from '../../base/errors.ts';
import { runTool, type ToolResult } from '../device/host-tool.ts';
import type { DeviceInfo } from '../../engine/driver.ts';

const listing = z.object({
  devices: z.record(
    z.string(),
    z.array(z.object({ udid: z.string(), name: z.string(), state: z.string() })),
  ),
});

const STATES: Record<string, DeviceInfo['state']> = { Booted: 'ready', Booting: 'booting' };

/** For a command whose failure its caller judges. */
export async function trySimctl(
  args: string[],
  options?: Parameters<typeof runTool>[2],
): Promise<ToolResult> {
  const result = await runTool('xcrun', ['simctl', ...args], options);
  if (result.code === 'ENOENT')
    throw new UserError(
      'iOS Simulators need a Mac with Xcode, and there is no xcrun here.',
      'run on a Mac, or reach one through driver.appium.url',
    );
  if (/unable to find utility "simctl"/.test(result.stderr))
    throw new UserError(
      'The selected developer tools have no Simulators.',
      'install Xcode, then `sudo xcode-select --switch /Applications/Xcode.app`',
    );
  return result;
}

export async function simctl(
  doing: string,
  args: string[],
  options?: Parameters<typeof runTool>[2],
): Promise<string> {
  const { code, stdout, stderr } = await trySimctl(args, options);
  if (code === 0) return stdout;
  const lines = stderr
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line && !/^(An error was encountered|Underlying error)/.test(line));
  throw new UserError(
    `Cannot ${doing}: ${[...new Set(lines)].join(' ') || `simctl ended with ${code}`}`,
  );
}

/** The newest runtime comes first. */
export async function listSimulators(): Promise<DeviceInfo[]> {
  const { devices } = listing.parse(
    JSON.parse(await simctl('list the Simulators', ['list', 'devices', 'available', '-j'])),
  );
  return Object.entries(devices)
    .flatMap(([runtime, simulators]) => {
      const version = /\.iOS-([\d-]+)$/.exec(runtime)?.[1]?.replaceAll('-', '.');
      if (!version) return [];
      return simulators.map(({ udid, name, state }): DeviceInfo => ({
        id: udid,
        platform: 'ios',
        name,
        version,
        state: STATES[state] ?? 'off',
      }));
    })
    .sort((a, b) => b.version.localeCompare(a.version, 'en', { numeric: true }));
}
