// The adb server of this machine, and the `adb` program for the little that only it can do.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { AdbServerClient } from '@yume-chan/adb';
import { AdbServerNodeTcpConnector } from '@yume-chan/adb-server-node-tcp';
import { displayPath } from '../../base/files.ts';
import { UserError } from '../../base/errors.ts';
import { plainName, runTool, type ToolResult } from '../device/host-tool.ts';

const serverPort = (): number => Number(process.env.ANDROID_ADB_SERVER_PORT) || 5037;

/** An app that is started from the desktop has no shell's PATH, so the SDK's usual places count too. */
function adbProgram(): string {
  const { ANDROID_HOME, ANDROID_SDK_ROOT, LOCALAPPDATA, PATH = '' } = process.env;
  const tools = (...sdks: (string | undefined)[]): string[] =>
    sdks.flatMap((sdk) => (sdk ? path.join(sdk, 'platform-tools') : []));
  const usual = [
    path.join(homedir(), 'Library/Android/sdk'),
    path.join(homedir(), 'Android/Sdk'),
    LOCALAPPDATA && path.join(LOCALAPPDATA, 'Android/Sdk'),
  ];
  const found = [
    ...tools(ANDROID_HOME, ANDROID_SDK_ROOT),
    ...PATH.split(path.delimiter).filter(Boolean),
    ...tools(...usual),
  ]
    .map((folder) => path.join(folder, process.platform === 'win32' ? 'adb.exe' : 'adb'))
    .find((file) => existsSync(file));
  if (found) return found;
  throw new UserError(
    'Cannot find adb.',
    "install Android's platform tools (Debian: apt-get install adb; macOS: brew install android-platform-tools), or set ANDROID_HOME",
  );
}

export function adb(...args: string[]): Promise<ToolResult> {
  return runTool(adbProgram(), ['-P', String(serverPort()), ...args]);
}

/** Starts the server if it is not running. */
export async function adbServer(): Promise<AdbServerClient> {
  const client = new AdbServerClient(
    new AdbServerNodeTcpConnector({ host: '127.0.0.1', port: serverPort() }),
  );
  await client.getVersion().catch(async () => {
    const { code, stderr } = await adb('start-server');
    if (code !== 0)
      throw new UserError(`The adb server did not start: ${stderr.trim().split('\n').at(-1)}`);
  });
  return client;
}

const INSTALL_REMEDIES: Record<string, string> = {
  INSTALL_FAILED_UPDATE_INCOMPATIBLE: 'uninstall the app, which was signed with another key',
  INSTALL_FAILED_VERSION_DOWNGRADE: 'uninstall the newer version',
  INSTALL_FAILED_NO_MATCHING_ABIS: "a build for this device's processor",
  INSTALL_FAILED_OLDER_SDK: 'a device with a newer Android',
  INSTALL_FAILED_USER_RESTRICTED: 'allow "Install via USB" in the developer options',
  INSTALL_FAILED_INSUFFICIENT_STORAGE: 'free some space on the device',
};

export async function installApk(serial: string, file: string): Promise<void> {
  const { stdout, stderr } = await adb(
    '-s',
    plainName(serial),
    'install',
    // A new adb would install incrementally, and every adb knows this way to prevent it.
    '--streaming',
    '-r',
    '-t',
    path.resolve(file),
  );
  if (/^Success/m.test(stdout)) return;
  const printed = `${stdout}\n${stderr}`.trim();
  const [, cause = printed.split('\n').at(-1), code = ''] =
    /Failure \[((\w+).*)\]/.exec(printed) ?? [];
  throw new UserError(`Cannot install ${displayPath(file)}: ${cause}`, INSTALL_REMEDIES[code]);
}
