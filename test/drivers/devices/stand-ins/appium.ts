// An Appium server in front of a stand-in phone, with the parameters that its drivers declare.
import { once } from 'node:events';
import { basename } from 'node:path';
import { wordsOf } from './android-shell.ts';
import { findFocused, hierarchyOf, pressKey, setText } from './android-server.ts';
import { agentRoutes, sourceOf } from './ios-agent.ts';
import { iosPhone } from './ios.ts';
import { APP_ID, Phone } from './phone.ts';
import { pngOf } from './picture.ts';
import { need, orientationRoutes, performActions, refuse, webDriverServer } from './web-driver.ts';

function androidParts(phone) {
  const routes = {
    ...orientationRoutes(phone),
    'GET /source': (_body, { settings }) => hierarchyOf(phone, 'server', settings),
    'GET /screenshot': () => pngOf(phone, 1).toString('base64'),
    'POST /actions': (body) => performActions(phone, body),
    'GET /element/active': () => findFocused(phone),
    'POST /element': (body) =>
      findFocused(phone, need(body, { using: 'string', value: 'string' }).value),
  };
  const scripts = {
    'replaceElementValue elementId text': ({ text, elementId }) =>
      setText(phone, { text, replace: true }, elementId),
    'pressKey keycode metastate?': ({ keycode, metastate }) =>
      void pressKey(phone, keycode, metastate),
    isKeyboardShown: () => phone.isKeyboardUp,
    'setClipboard content': ({ content }) =>
      void (phone.clipboard = Buffer.from(content, 'base64').toString()),
    getClipboard: () => Buffer.from(phone.clipboard).toString('base64'),
    isLocked: () => phone.isLocked,
    'installApp appPath': ({ appPath }) => void phone.actions.push(`install ${basename(appPath)}`),
    'setGeolocation latitude longitude': ({ latitude, longitude }) =>
      void phone.actions.push(`location ${latitude},${longitude}`),
    'changePermissions permissions appPackage? action?': ({ permissions }) =>
      void phone.granted.add(permissions),
    'activateApp appId': () => phone.isRunning || phone.start({ env: {} }),
    'terminateApp appId timeout?': ({ timeout = 500 }) =>
      timeout < phone.msToEnd
        ? refuse('unknown error', `'${APP_ID}' is still running after ${timeout}ms timeout`)
        : phone.stop(),
    'queryAppState appId': () => (phone.isRunning ? 4 : 1),
    // Its arguments reach the device's shell as they are, and what `am` prints is the answer.
    'startActivity component? wait? extras? action? categories? uri? package?': (args) => {
      const word = (text) => wordsOf(text)[0];
      if (args.uri) return (phone.actions.push(`open ${word(args.uri)}`), 'Starting: Intent');
      const activity = word(args.component).replace(`${APP_ID}/`, '');
      if (activity !== '.Main$Home') return `Error: Activity class {${activity}} does not exist.`;
      const env = Object.fromEntries(args.extras.map(([, ...pair]) => pair.map(word)));
      phone.start({ env, isFromLauncher: args.categories === 'android.intent.category.LAUNCHER' });
      return 'Starting: Intent';
    },
  };
  return { routes, scripts };
}

function iosParts(phone) {
  const agent = agentRoutes(phone);
  const own = Object.entries(agent).filter(
    ([route]) => !/\/wda\/|\/source|\/window\/size/.test(route),
  );
  const routes = {
    ...Object.fromEntries(own),
    'GET /window/rect': () => ({ x: 0, y: 0, ...phone.size }),
    'POST /keys': agent['POST /wda/keys'],
  };
  const scripts = {
    'source format? excludedAttributes?': (args) => sourceOf(phone, args.excludedAttributes),
    isLocked: () => phone.isLocked,
    'installApp app': ({ app }) => void phone.actions.push(`install ${basename(app)}`),
    'keys keys': (args) => agent['POST /wda/element/:e/keyboardInput'](args, { element: '0' }),
    'alert action buttonLabel?': ({ action, buttonLabel: name }) =>
      action === 'getButtons'
        ? agent['GET /wda/alert/buttons']()
        : agent['POST /alert/accept']({ name }),
    'pressButton name': agent['POST /wda/pressButton'],
    'queryAppState bundleId': agent['POST /wda/apps/state'],
    'launchApp bundleId arguments? environment?': agent['POST /wda/apps/launch'],
    'activateApp bundleId': agent['POST /wda/apps/activate'],
    'terminateApp bundleId': agent['POST /wda/apps/terminate'],
    'deepLink url bundleId?': agent['POST /url'],
    'setSimulatedLocation latitude longitude': ({ latitude, longitude }) =>
      void phone.actions.push(`location ${latitude},${longitude}`),
    'setPasteboard content': ({ content }) => void (phone.clipboard = content),
    getPasteboard: () => phone.clipboard,
    'pushNotification bundleId payload': ({ payload }) =>
      void phone.actions.push(`push ${JSON.stringify(payload)}`),
    clearKeychains: () => void phone.actions.push('keychain reset'),
    'setPermission access bundleId': ({ access }) =>
      Object.keys(access).forEach((name) => phone.granted.add(name)),
  };
  return { routes, scripts };
}

/** With `password`, it wants basic authentication, as a device cloud does. */
export async function startAppium(platform, { password = undefined } = {}) {
  const phone =
    platform === 'ios'
      ? iosPhone()
      : Object.assign(new Phone({ width: 540, height: 1200, row: 70, cutout: 64 }), {
          granted: new Set(),
        });
  const { routes, scripts } = platform === 'ios' ? iosParts(phone) : androidParts(phone);
  routes['POST /execute/sync'] = ({ script, args: [args] }) => {
    const signature =
      Object.keys(scripts).find((one) => `mobile: ${one.split(' ')[0]}` === script) ??
      refuse('unknown method', `Unsupported execute method '${script}'`);
    const names = signature.split(' ').slice(1);
    const isSound =
      names.every((name) => name.endsWith('?') || name in args) &&
      Object.keys(args).every((key) => names.includes(key) || names.includes(`${key}?`));
    return isSound
      ? scripts[signature](args)
      : refuse('invalid argument', `The arguments of ${script} are not the ones that it takes`);
  };
  const onSession = (capabilities, { headers }) => {
    if (password && headers.authorization !== `Basic ${btoa(`qa:${password}`)}`)
      refuse('session not created', 'Authorization required');
    const unprefixed = Object.keys(capabilities).find(
      (name) => name !== 'platformName' && !name.includes(':'),
    );
    if (unprefixed)
      refuse(
        'invalid argument',
        `All non-standard capabilities should have a vendor prefix: ${unprefixed}`,
      );
    if ((capabilities['appium:bundleId'] ?? capabilities['appium:appPackage']) !== APP_ID)
      refuse('session not created', 'The app is not installed');
    phone.capabilities = capabilities;
    return {
      udid: 'CLOUD-7',
      deviceName: 'Cloud phone',
      platformVersion: '18.2',
      ...(platform === 'android' && {
        deviceApiLevel: 34,
        appActivity: capabilities['appium:appActivity'],
      }),
    };
  };
  phone.server = webDriverServer(phone, routes, { onSession, base: '/wd/hub' });
  await once(phone.server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(phone, {
    url: `http://127.0.0.1:${phone.server.address().port}/wd/hub`,
    stopServer: () => phone.server.close().closeAllConnections(),
  });
}
