import { displayPath } from '../../base/files.ts';
import { UserError } from '../../base/errors.ts';
import type { Toolchain } from '../device/device.ts';
import { plainName, runTool } from '../device/host-tool.ts';
import { Agent, agentProject } from './agent.ts';
import { AttachedIphone } from './attached-iphone.ts';
import { listSimulators, simctl } from './simctl.ts';
import { boot, installApp, Simulator } from './simulator.ts';

const NAME = 'xcuitest';

async function xcodeVersion(): Promise<string> {
  const { code, stdout, stderr } = await runTool('xcodebuild', ['-version']);
  if (code === 0) return stdout.split('\n')[0] ?? '';
  throw new UserError(
    code === 'ENOENT'
      ? 'Cannot find Xcode, which runs only on a Mac.'
      : `Xcode cannot be used: ${stderr.trim().split('\n')[0]}`,
    'install Xcode, then `sudo xcode-select --switch /Applications/Xcode.app`',
  );
}

export const simulatorToolchain: Toolchain = {
  name: NAME,

  capabilitiesFor: ({ network }) => [
    'touch',
    'webView',
    ...(network ? (['network', 'mocks'] as const) : []),
  ],

  checks: ({ root, device: { runner } }) => [
    xcodeVersion,
    async () =>
      `WebDriverAgent at ${runner.url ?? displayPath(runner.testRunner ?? agentProject(root))}`,
  ],

  list: listSimulators,

  async connect(info, target) {
    await boot(info);
    const agent = await Agent.of(info.id, target, async () => {
      const state = (await listSimulators()).find(({ id }) => id === info.id)?.state;
      return state === 'ready'
        ? new UserError(
            `WebDriverAgent on ${info.name} has stopped.`,
            'run again, which restarts it',
          )
        : new UserError(`${info.name} was shut down.`, 'run again, which boots it');
    });
    await agent.start();
    return new Simulator(info, agent);
  },

  async apps(id) {
    // An old-style property list, in which each app is a block under its id.
    const listed = await simctl('list the apps', ['listapps', plainName(id)]);
    const ids = listed
      .matchAll(/^\s*CFBundleIdentifier = "?([\w.-]+)"?;/gm)
      .map(([, name = '']) => name);
    return [...ids].filter((name) => !/^com\.apple\.|\.xctrunner$/.test(name)).sort();
  },

  install: installApp,
};

export const attachedToolchain: Toolchain = {
  name: NAME,

  capabilitiesFor: ({ network, device }) => [
    'touch',
    ...(network && device.runner.hostAddress ? (['network', 'mocks'] as const) : []),
  ],

  checks: () => [],

  list: async () => [
    { id: 'iPhone', platform: 'ios', name: 'iPhone', version: '', state: 'ready' },
  ],

  async connect(info, target) {
    if (!target.device.runner.url)
      throw new UserError(
        'An iPhone is reached through a WebDriverAgent that runs on it already.',
        'its address in driver.runner.url, such as http://localhost:8100',
      );
    const agent = await Agent.of(
      info.id,
      target,
      async () =>
        new UserError(
          'WebDriverAgent on the iPhone no longer answers.',
          'check its cable, and that it is unlocked',
        ),
    );
    await agent.start();
    return new AttachedIphone(info, agent);
  },
};
