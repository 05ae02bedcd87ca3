// An Appium server in front of a stand-in phone, with the parameters that its drivers declare.
import { once } from 'node:events';
import { hierarchyOf, pressKey, setText } from './android-server.ts';
import { agentRoutes, sourceOf } from './ios-agent.ts';
import { iosPhone } from './ios.ts';
import { APP_ID, Phone } from './phone.ts';
import { pngOf } from './picture.ts';
import {
  elementNamed,
  orientationRoutes,
  performActions,
  refuse,
  webDriverServer,
} from './web-driver.ts';

function androidParts(phone) {
  const routes = {
    ...orientationRoutes(phone),
    'GET /source': () => hierarchyOf(phone),
    'GET /screenshot': () => pngOf(phone, 1).toString('base64'),
    'POST /actions': (body) => performActions(phone, body),
    'GET /element/active': () =>
      phone.focus ? elementNamed('focus') : refuse('no such element', 'Nothing has the focus'),
  };
  const scripts = {
    'replaceElementValue elementId text': ({ text }) => setText(phone, { text, replace: true }),
    'pressKey keycode metastate?': ({ keycode, metastate }) =>
      void pressKey(phone, keycode, metastate),
    isKeyboardShown: () => phone.isKeyboardUp,
    'setClipboard content': ({ content }) =>
      void (phone.clipboard = Buffer.from(content, 'base64').toString()),
    getClipboard: () => Buffer.from(phone.clipboard).toString('base64'),
    'deepLink url package?': ({ url }) => void phone.actions.push(`open ${url}`),
    'setGeolocation latitude longitude': ({ latitude, longitude }) =>
      void phone.actions.push(`location ${latitude},${longitude}`),
    'changePermissions permissions appPackage? action?': ({ permissions }) =>
      void phone.granted.add(permissions),
    'activateApp appId': () => phone.isRunning || phone.start({ env: {} }),
    'terminateApp appId': () => phone.stop(),
    'queryAppState appId': () => (phone.isRunning ? 4 : 1),
    'startActivity component? wait? extras?': ({ extras }) =>
      phone.start({ env: Object.fromEntries(extras.map(([, name, value]) => [name, value])) }),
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
    'source format? excludedAttributes?': () => sourceOf(phone),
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
      ...(platform === 'android' && { deviceApiLevel: 34, appActivity: '.Main' }),
    };
  };
  phone.server = webDriverServer(phone, routes, { onSession, base: '/wd/hub' });
  await once(phone.server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(phone, {
    url: `http://127.0.0.1:${phone.server.address().port}/wd/hub`,
    stopServer: () => phone.server.close().closeAllConnections(),
  });
}
