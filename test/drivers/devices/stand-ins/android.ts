// A stand-in Android device behind the real adb.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { SERVER_APK_PATH, TEST_APK_PATH, version } from 'appium-uiautomator2-server';
import { freePorts } from '../../../../core/base/free-ports.ts';
import { comesTrue } from '../../../../core/drivers/device/polling.ts';
import { adbd } from './adbd.ts';
import { serverRoutes } from './android-server.ts';
import { SERVER, shellCommands, wordsOf } from './android-shell.ts';
import { APP_ID, Phone } from './phone.ts';
import { mjpegServer } from './picture.ts';
import { webDriverServer } from './web-driver.ts';

export const APK = `PK an app called ${APP_ID}`;
const GBOARD = 'com.google.android.inputmethod.latin/.LatinIME';
const INSTRUMENT =
  /^(?:trap '(.*)' HUP; )?am instrument -w (.*) (\S+)\/androidx\.test\.runner\.AndroidJUnitRunner(?: & wait)?$/;

/** An adb server of its own, which sees no USB device, emulator or network. */
export async function startAdb() {
  const [[port], home] = [await freePorts(1), mkdtempSync(join(tmpdir(), 'reins-adb-'))];
  const env = { ANDROID_ADB_SERVER_PORT: String(port) };
  const own = {
    ...process.env,
    ...env,
    HOME: home,
    TMPDIR: home,
    ADB_EMU: '0',
    ADB_USB: '0',
    ADB_MDNS: '0',
  };
  const server = spawn('adb', ['-P', String(port), 'nodaemon', 'server'], {
    env: own,
    stdio: 'ignore',
  });
  await once(server, 'spawn');
  await comesTrue(
    20,
    () =>
      new Promise((resolve) =>
        connect(port, '127.0.0.1')
          .on('connect', function () {
            resolve(this.destroy());
          })
          .on('error', () => resolve(false)),
      ),
  );
  const adb = (...args) => promisify(execFile)('adb', ['-P', String(port), ...args], { env: own });
  const phones = new Set();
  return {
    env,
    async plug(options = {}) {
      const phone = await androidPhone(options);
      const { state = 'device' } = options;
      // For a device that never completes its handshake, `connect` waits ten seconds.
      adb('connect', phone.address).catch(() => {});
      await comesTrue(20, async () =>
        (await adb('devices')).stdout.includes(`${phone.serial}\t${state}`),
      );
      phone.unplug = async () => {
        phone.pullCable();
        phones.delete(phone);
        await adb('disconnect', phone.serial).catch(() => {});
        await comesTrue(20, async () => !(await adb('devices')).stdout.includes(phone.serial));
      };
      phones.add(phone);
      return phone;
    },
    unplugAll: () => Promise.all([...phones].map((phone) => phone.unplug())),
    async stop() {
      for (const phone of phones) phone.pullCable();
      server.kill('SIGKILL');
      await once(server, 'exit');
      rmSync(home, { recursive: true, force: true });
    },
  };
}

async function androidPhone({
  state = 'device',
  model = 'Pixel 9',
  apiLevel = 34,
  hasServer = true,
  avd = undefined,
}) {
  const phone = Object.assign(new Phone({ width: 540, height: 1200, row: 70, cutout: 64 }), {
    model,
    apiLevel,
    properties: avd && { 'ro.boot.qemu.avd_name': avd },
    packages: new Map(
      hasServer
        ? [
            [SERVER, version],
            [`${SERVER}.test`, '1'],
          ]
        : [],
    ),
    launchers: ['.Main$Home'],
    granted: new Set(),
    files: new Map(),
    reversed: new Map(),
    ime: GBOARD,
    enabledImes: new Set([GBOARD]),
    /** Lines that the shell would have run as code. */
    injections: [],
    isServing: false,
    stopServer() {},
  });
  const commands = shellCommands(phone);
  const servers = {
    'tcp:6790': webDriverServer(phone, serverRoutes(phone), { mostBytes: 65_536 }),
    'tcp:7810': mjpegServer(phone, 1),
  };
  const served = new Set();

  const instrument = ([, trap, options, tests], io) => {
    phone.allowsHiddenApis = options.includes('--no-hidden-api-checks');
    if (phone.allowsHiddenApis && apiLevel < 28)
      return { err: 'Error: Unknown option: --no-hidden-api-checks\n', code: 0 };
    if (!phone.packages.has(tests) || !phone.packages.has(SERVER))
      return {
        out: `INSTRUMENTATION_STATUS: Error=Unable to find instrumentation info for: ${tests}\n`,
        code: 1,
      };
    if (phone.isServing || phone.hasOtherClient)
      return 'INSTRUMENTATION_RESULT: shortMsg=Process crashed.\njava.lang.IllegalStateException: UiAutomationService android.accessibilityservice already registered!\n';
    phone.isServing = true;
    phone.stopServer = () => {
      Object.assign(phone, { isServing: false, stopServer() {} });
      for (const stream of served) stream.destroy();
      io.exit(0);
    };
    // Without the trap, the server outlives the shell that started it.
    io.onHangUp(() => trap && run(trap, io));
  };

  const run = (line, io) => {
    const instrumenting = INSTRUMENT.exec(line);
    if (instrumenting) return instrument(instrumenting, io);
    let words;
    try {
      words = wordsOf(line);
    } catch ({ message }) {
      phone.injections.push(line);
      return { err: message, code: 2 };
    }
    const name = Object.keys(commands).find((key) =>
      key.split(' ').every((word, at) => words[at] === word),
    );
    phone.calls.push(`$ ${name ?? words[0]}`);
    return name
      ? commands[name](words.slice(name.split(' ').length), io)
      : { err: `/system/bin/sh: ${line}: inaccessible or not found\n`, code: 127 };
  };

  const shell = (line, stream, isFramed) => {
    let hasEnded = false;
    const packet = (kind, data) => {
      const [header, bytes] = [Buffer.alloc(5, kind), Buffer.from(data)];
      header.writeUInt32LE(bytes.length, 1);
      if (!hasEnded && !stream.destroyed && bytes.length > 0)
        stream.write(isFramed ? Buffer.concat([header, bytes]) : bytes);
    };
    const io = {
      hasTerminal: !isFramed,
      write: (data) => packet(1, data),
      exit(code) {
        if (isFramed) packet(3, [code]);
        if (!hasEnded) stream.end();
        hasEnded = true;
      },
      onHangUp: (react) => stream.on('close', () => hasEnded || react()),
    };
    // The stream is corked until the OPEN has been answered, and ending it would uncork it.
    queueMicrotask(() => {
      const result = run(line, io);
      if (result === undefined) return;
      const {
        out = '',
        err = '',
        code = 0,
      } = typeof result === 'string' ? { out: result } : result;
      packet(1, out);
      packet(2, err);
      io.exit(code);
    });
  };

  const install = (size, stream) => {
    const chunks = [];
    stream.on('data', (chunk) => {
      chunks.push(chunk);
      if (chunks.reduce((sum, { length }) => sum + length, 0) < size) return;
      const apk = Buffer.concat(chunks);
      const is = (file) => apk.equals(readFileSync(file));
      const name =
        apk.toString() === APK
          ? APP_ID
          : is(TEST_APK_PATH)
            ? `${SERVER}.test`
            : is(SERVER_APK_PATH)
              ? SERVER
              : apk.includes('AndroidManifest.xml')
                ? 'io.appium.settings'
                : undefined;
      const refusal = name
        ? phone.installFault
        : 'INSTALL_PARSE_FAILED_NOT_APK: Failed to parse base.apk';
      phone.calls.push(`install ${name}`);
      if (!refusal && name === APP_ID) phone.isInstalled = true;
      else if (!refusal) phone.packages.set(name, version);
      stream.end(refusal ? `Failure [${refusal}]\n` : 'Success\n');
    });
  };

  const open = (service, stream) => {
    const [, kind, line] = /^(shell,v2,raw|exec):([^]*)$/.exec(service) ?? [];
    const [, size] = /^exec:cmd package '?install'? .*-S (\d+)/.exec(service) ?? [];
    const [, verb, local, remote] =
      /^reverse:(forward|killforward):([^;]+);?(.*)$/.exec(service) ?? [];
    if (size) install(Number(size), stream);
    else if (kind) shell(line, stream, kind !== 'exec');
    else if (verb) {
      phone.reversed[verb === 'forward' ? 'set' : 'delete'](local, remote);
      queueMicrotask(() => stream.end('OKAY'));
    } else if (servers[service] && phone.isServing) {
      served.add(stream.on('close', () => served.delete(stream)));
      servers[service].emit('connection', stream);
    } else if (
      service === `localabstract:webview_devtools_remote_${phone.pid}` &&
      phone.devToolsPort
    ) {
      const browser = connect(phone.devToolsPort, '127.0.0.1').on('error', () => stream.destroy());
      stream
        .on('close', () => browser.destroy())
        .pipe(browser)
        .pipe(stream);
    } else return false;
    return true;
  };

  const daemon = adbd({ model: model.replaceAll(' ', '_'), state, open });
  await once(daemon.listen(0, '127.0.0.1'), 'listening');
  const { port } = daemon.address();
  // An emulator also has a console, after whose port adb names it.
  const console =
    avd &&
    createServer((socket) => {
      socket.write('Android Console: type help\r\nOK\r\n');
      socket.on('data', (data) => {
        const lines = String(data).trim().split('\n');
        for (const line of lines.filter((one) => one.startsWith('geo fix ')))
          phone.actions.push(line.trim());
        if (lines.includes('quit')) socket.end('OK\r\nOK\r\n');
      });
    }).listen(0, '127.0.0.1');
  if (console) await once(console, 'listening');

  /** As the OkHttp kit does: to the collector's port on the device, which only a reverse tunnel serves. */
  phone.report = async (exchange, path = '') => {
    const { BAJUTSU_COLLECTOR: url, BAJUTSU_COLLECTOR_TOKEN: token } = phone.launch.env;
    const remote = url && phone.reversed.get(`tcp:${new URL(url).port}`);
    const stream = remote && (await daemon.openOnHost(remote));
    if (!stream) return;
    const headers = { authorization: `Bearer ${token}` };
    const sent = request(url + path, {
      method: 'POST',
      headers,
      createConnection: () => stream,
    }).end(JSON.stringify(exchange));
    await once(sent, 'response').catch(() => {});
  };
  return Object.assign(phone, {
    serial: console ? `emulator-${console.address().port}` : `127.0.0.1:${port}`,
    address: console ? `emu:${console.address().port},${port}` : `127.0.0.1:${port}`,
    server: servers['tcp:6790'],
    pullCable() {
      daemon.pullCable();
      console?.close();
    },
  });
}
