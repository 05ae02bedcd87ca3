// A stand-in Mac: `xcrun` and `xcodebuild` on the PATH, which hand their arguments to this process.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { agentRoutes, SCALE } from './ios-agent.ts';
import { Phone } from './phone.ts';
import { mjpegServer } from './picture.ts';
import { simctl } from './simctl.ts';
import { webDriverServer } from './web-driver.ts';

const toolSource = (port) => `#!${process.execPath}
const socket = require('net').connect(${port}, '127.0.0.1');
const args = [require('path').basename(process.argv[1]), ...process.argv.slice(2)];
const input = args.includes('pbcopy') || args.at(-1) === '-' ? require('fs').readFileSync(0, 'utf8') : '';
socket.write(JSON.stringify({ args, env: process.env, input }) + '\\n');
process.on('SIGINT', () => socket.write('"interrupt"\\n'));
require('readline').createInterface(socket).on('line', (line) => {
  const { out, err, code } = JSON.parse(line);
  if (code === undefined) (err ? process.stderr : process.stdout).write(err ?? out);
  else process.exitCode = code;
});
`;

/** As `callAsyncJavaScript` runs a script of the Swift kit: as a function of the values. */
async function runKitScript(page, name, values) {
  const kit = new URL(
    '../../../../native/ios/Sources/ReinsKit/WebViewBridge.swift',
    import.meta.url,
  );
  const [, body] = new RegExp(`let ${name} = """([^]*?)"""`).exec(readFileSync(kit, 'utf8'));
  const script = `(({ ${Object.keys(values)} }) => {${body.replaceAll('\\\\', '\\')}})(${JSON.stringify(values)})`;
  return { status: await page.evaluate(script) };
}

export function iosPhone({ name = 'iPhone 17', version = '18.2', isBooted = true } = {}) {
  const phone = Object.assign(new Phone({ width: 390, height: 844, row: 50 }), {
    udid: randomUUID().toUpperCase(),
    name,
    version,
    isBooted,
    granted: new Set(),
    logPredicates: [],
    busyPasteboards: 0,
    stopServer() {},
  });
  phone.shutDown = () => {
    Object.assign(phone, { isBooted: false }).stop();
    phone.stopServer();
  };
  phone.report = async (exchange, path = '') => {
    const { BAJUTSU_COLLECTOR: url, BAJUTSU_COLLECTOR_TOKEN: token } = phone.launch.env;
    if (url)
      await fetch(url + path, {
        method: 'POST',
        headers: { authorization: `Bearer ${token}` },
        body: JSON.stringify(exchange),
      });
  };
  /** The kit's bridge to a WebView, played by a page of a real browser. */
  phone.bridge = (page, readPage) => {
    const answers = {
      'GET /webview/dom': async () => ({ elements: await page.evaluate(readPage) }),
      'POST /webview/tap': ({ point: [x, y] }) => page.mouse.click(x, y),
      'POST /webview/type': (values) => runKitScript(page, 'type', values),
      'POST /webview/fill': (values) => runKitScript(page, 'fill', values),
    };
    const server = createHttpServer(async (request, response) => {
      const body = request.method === 'POST' ? await json(request) : undefined;
      response.end(
        JSON.stringify(
          (await answers[`${request.method} ${request.url.split('?')[0]}`](body)) ?? {
            status: 'ok',
          },
        ),
      );
    });
    return server.listen(Number(phone.launch.env.BAJUTSU_WEBVIEW_PORT), '127.0.0.1');
  };
  return phone;
}

function xcodebuild(simulators, args, io) {
  if (args[0] === '-version') return 'Xcode 26.1\nBuild version 17B55\n';
  const value = (flag) => args[args.indexOf(flag) + 1];
  const phone = simulators.find(({ udid }) => value('-destination') === `id=${udid}`);
  const isBuilt = args[0] === 'test-without-building' && existsSync(value('-xctestrun'));
  const builds =
    args.slice(0, 2).join() === 'build-for-testing,test-without-building' &&
    existsSync(value('-project')) &&
    value('-scheme') === 'WebDriverAgentRunner';
  if (!phone || !(isBuilt || builds) || phone.buildFault)
    throw Object.assign(
      new Error(
        `xcodebuild: error: ${phone?.buildFault ?? 'Unable to find a destination or a project'}`,
      ),
      { code: 65 },
    );
  if (builds && phone.hasNewWarnings && !args.includes('GCC_TREAT_WARNINGS_AS_ERRORS=0'))
    throw Object.assign(new Error('error: include location is unsafe [-Werror]'), { code: 65 });
  const variable = (name) => io.env[isBuilt ? `TEST_RUNNER_${name}` : name];
  const sockets = new Set();
  const servers = [
    (phone.server = webDriverServer(phone, agentRoutes(phone))).listen(
      Number(variable('USE_PORT')),
      variable('USE_IP'),
    ),
    mjpegServer(phone, SCALE).listen(Number(variable('MJPEG_SERVER_PORT')), '127.0.0.1'),
  ].map((server) =>
    server.on('connection', (socket) =>
      sockets.add(socket.on('close', () => sockets.delete(socket))),
    ),
  );
  phone.isServing = true;
  const stop = (phone.stopServer = () => {
    Object.assign(phone, { isServing: false, stopServer() {} });
    for (const server of servers) server.close();
    for (const socket of sockets) socket.destroy();
    io.exit(65);
  });
  io.onHangUp(() => phone.stopServer === stop && stop());
}

export async function startMac() {
  const simulators = [];
  const control = createServer(async (socket) => {
    const lines = createInterface(socket.on('error', () => {})).on('error', () => {});
    const [
      {
        args: [tool, ...args],
        env,
        input,
      },
    ] = (await once(lines, 'line')).map((line) => JSON.parse(line));
    const send = (message) => socket.writable && socket.write(`${JSON.stringify(message)}\n`);
    const io = {
      env,
      input,
      write: (text, stream = 'out') => send({ [stream]: text }),
      exit: (code) => (send({ code }), socket.end()),
      onHangUp: (react) => socket.on('close', react),
      onInterrupt: (react) => lines.on('line', react),
    };
    try {
      if (tool === 'xcrun' && args[0] !== 'simctl')
        throw Object.assign(new Error(`xcrun: error: unable to find utility "${args[0]}"`), {
          code: 72,
        });
      const output =
        tool === 'xcrun' ? simctl(simulators, args.slice(1), io) : xcodebuild(simulators, args, io);
      if (output === undefined) return;
      io.write(output);
      io.exit(0);
    } catch ({ message, code = 1 }) {
      io.write(`${message}\n`, 'err');
      io.exit(code);
    }
  });
  await once(control.listen(0, '127.0.0.1'), 'listening');
  const folder = mkdtempSync(join(tmpdir(), 'reins-mac-'));
  for (const tool of ['xcrun', 'xcodebuild'])
    writeFileSync(join(folder, tool), toolSource(control.address().port), { mode: 0o755 });
  mkdirSync(join(folder, '.reins/node_modules/appium-webdriveragent/WebDriverAgent.xcodeproj'), {
    recursive: true,
  });
  const unplugAll = () => simulators.splice(0).forEach((phone) => phone.stopServer());
  return {
    /** Its home holds WebDriverAgent's source. */
    env: { PATH: `${folder}${delimiter}${process.env.PATH}`, HOME: folder },
    async plug(options) {
      const phone = iosPhone(options);
      simulators.push(phone);
      return phone;
    },
    unplugAll,
    async stop() {
      unplugAll();
      control.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
