// WebDriverAgent: the test bundle that answers WebDriver on an iOS device.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import path from 'node:path';
import type { Target } from '../../project/target.ts';
import { UserError } from '../../base/errors.ts';
import { buildIfMissing } from '../device/host-tool.ts';
import { STREAM_SETTINGS } from '../device/pictures.ts';
import { comesTrue } from '../device/polling.ts';
import { WebDriverClient } from '../device/w3c-client.ts';
import { GuardedProcess } from '../../base/guarded-process.ts';
import { freePorts } from '../../base/free-ports.ts';
import { type Dialect, SETTINGS, SKIPPED_ATTRIBUTES } from './ios-screen.ts';

/** The first start builds it. */
const START_SECONDS = 600;
const home = (): string => path.join(homedir(), '.reins');

/** Its package brings 200 others that only a Mac could use, so it is installed apart. */
export function agentProject(root: string): string {
  const found = [root, home()]
    .flatMap(
      (folder) =>
        createRequire(path.join(folder, 'index.js')).resolve.paths('appium-webdriveragent') ?? [],
    )
    .map((modules) => path.join(modules, 'appium-webdriveragent', 'WebDriverAgent.xcodeproj'))
    .find((project) => existsSync(project));
  if (found) return found;
  throw new UserError(
    "WebDriverAgent's source is not installed.",
    'npm install --prefix ~/.reins appium-webdriveragent@16',
  );
}

export function agentDialect(client: WebDriverClient): Dialect {
  return {
    source: () => client.read(`/source?format=json&excluded_attributes=${SKIPPED_ATTRIBUTES}`),
    size: () => client.read('/window/size'),
    type: (text) => client.send('/wda/keys', { value: [text] }),
    chord: (keys) => client.send('/wda/element/0/keyboardInput', { keys }),
    alertButtons: () => client.read('/wda/alert/buttons'),
    answerAlert: (name) => client.send('/alert/accept', { name }),
    pressButton: (name) => client.send('/wda/pressButton', { name }),
    appState: (bundleId) => client.read('/wda/apps/state', { bundleId }),
    isLocked: () => client.read('/wda/locked'),
    launchApp: (app) => client.send('/wda/apps/launch', app),
    activateApp: (bundleId) => client.send('/wda/apps/activate', { bundleId }),
    terminateApp: (bundleId) => client.send('/wda/apps/terminate', { bundleId }),
  };
}

export class Agent {
  readonly client: WebDriverClient;
  readonly mjpegUrl: string | undefined;
  readonly #url: string;
  readonly #lost = new AbortController();
  /** Stops and starts the process, where Reins is the one that runs it. */
  readonly #spawn: (() => GuardedProcess) | undefined;
  #process: GuardedProcess | undefined;

  private constructor(
    url: string,
    diagnose: () => Promise<UserError>,
    own?: { mjpegUrl: string; spawn: () => GuardedProcess },
  ) {
    this.#url = url;
    this.mjpegUrl = own?.mjpegUrl;
    this.#spawn = own?.spawn;
    this.client = new WebDriverClient({
      url,
      name: 'WebDriverAgent',
      signal: this.lost,
      diagnose: async () => {
        this.#lost.abort(await diagnose());
        return this.lost.reason as UserError;
      },
    });
  }

  /** The one that the target names, or else one of its own on that Simulator. */
  static async of(
    udid: string,
    { device: { runner }, root }: Target,
    diagnose: () => Promise<UserError>,
  ): Promise<Agent> {
    if (runner.url) return new Agent(runner.url, diagnose);
    await buildIfMissing(runner.testRunner, runner.build, root, 'driver.runner.testRunner');
    const source = runner.testRunner
      ? ['test-without-building', '-xctestrun', runner.testRunner]
      : [
          ...[
            'build-for-testing',
            'test-without-building',
            '-project',
            agentProject(root),
            '-scheme',
            'WebDriverAgentRunner',
          ],
          // The build is kept, and two at once must not share it.
          ...[
            '-derivedDataPath',
            path.join(home(), 'WebDriverAgent', udid),
            'COMPILER_INDEX_STORE_ENABLE=NO',
          ],
          // A new Xcode brings new warnings.
          'GCC_TREAT_WARNINGS_AS_ERRORS=0',
        ];
    const [port, mjpegPort] = await freePorts(2);
    // The scheme reads the plain names, and a built runner gets only those with the prefix.
    const variables = Object.entries({
      USE_IP: '127.0.0.1',
      USE_PORT: port,
      MJPEG_SERVER_PORT: mjpegPort,
    }).flatMap(([name, value]) =>
      [name, `TEST_RUNNER_${name}`].map((key) => [key, String(value)] as const),
    );
    const env = { ...process.env, ...Object.fromEntries(variables) };
    return new Agent(`http://127.0.0.1:${port}`, diagnose, {
      mjpegUrl: `http://127.0.0.1:${mjpegPort}`,
      spawn: () =>
        new GuardedProcess({
          command: 'xcodebuild',
          args: [...source, '-destination', `id=${udid}`],
          env,
        }),
    });
  }

  get lost(): AbortSignal {
    return this.#lost.signal;
  }

  async start(): Promise<void> {
    const { client } = this;
    const running = (this.#process = this.#spawn?.());
    const isUp = await comesTrue(
      running ? START_SECONDS : 0,
      async () => running?.ended !== undefined || client.isUp(),
    );
    if (!running && !isUp)
      throw new UserError(
        `No WebDriverAgent answers at ${this.#url}.`,
        'start it from Xcode, and forward its port, as with `iproxy 8100 8100`',
      );
    if (running && (!isUp || running.ended)) {
      const fault = running.ended ?? `did not bring it up within ${START_SECONDS} s`;
      await running.stop();
      throw new UserError(
        `WebDriverAgent did not start: xcodebuild ${fault}.${running.lastWords}`,
        'open Xcode once to finish its set-up, and check that it has this Simulator',
      );
    }
    await client.configure({
      ...SETTINGS,
      ...STREAM_SETTINGS,
      mjpegFixOrientation: true,
      mjpegScalingFactor: 50,
    });
    await client.open();
  }

  async close(): Promise<void> {
    await this.client.close();
    await this.#process?.stop();
  }
}
