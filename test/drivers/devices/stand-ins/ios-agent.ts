// WebDriverAgent, and the JSON source that it writes.
import { APP_ID } from './phone.ts';
import { pngOf } from './picture.ts';
import { elementNamed, need, orientationRoutes, performActions, refuse } from './web-driver.ts';

export const SCALE = 2;
const TYPES = {
  button: 'Button',
  checkbox: 'Switch',
  heading: 'StaticText',
  listitem: 'Cell',
  wheel: 'PickerWheel',
  webview: 'WebView',
};

const typeOf = ({ role, secure, type }) =>
  type ?? TYPES[role] ?? (secure ? 'SecureTextField' : 'TextField');
const rectOf = (frame) =>
  Object.fromEntries(
    ['x', 'y', 'width', 'height'].map((edge, at) => [edge, Math.round(frame[at])]),
  );

/** For each of these, it asks the app about every node in turn. */
const SLOW = ['visible', 'accessible', 'nativeAccessibilityElement', 'minValue', 'maxValue'];

export function sourceOf(phone, excluded) {
  phone.onRead();
  phone.slowAttributes = SLOW.filter((name) => !excluded?.split(',').includes(name));
  const entry = (type, frame, children = [], more = {}) => ({
    type,
    rawIdentifier: null,
    name: null,
    label: null,
    value: null,
    isEnabled: '1',
    isFocused: '0',
    traits: '',
    rect: rectOf(frame),
    ...more,
    ...(children.length > 0 && { children }),
  });
  // Rows that are scrolled away are listed too.
  const write = ({ node, frame, children }) => {
    const { role, id = null, label = null } = node;
    const values = {
      heading: label,
      checkbox: node.checked ? '1' : '0',
      textbox: phone.shown(node) || 'Required',
      wheel: node.value,
    };
    return entry(typeOf(node), frame, children.map(write), {
      rawIdentifier: id,
      name: id ?? label,
      label,
      value: values[role] ?? null,
      isEnabled: node.disabled ? '0' : '1',
      traits: role === 'heading' ? 'StaticText, Header' : '',
      ...(role === 'textbox' && { placeholderValue: 'Required' }),
    });
  };
  const { title, rows, overlays } = phone.layout();
  const screen = [0, 0, phone.size.width, phone.size.height];
  const content = [
    entry('NavigationBar', title.frame, [write(title)]),
    entry('ScrollView', phone.list, rows.map(write)),
    ...overlays.map(write),
  ];
  const windows = [
    entry('Window', screen, content),
    // Empty nodes the size of the screen follow the content.
    entry('Window', screen, [
      entry('Other', screen),
      ...(phone.keyboard ? [entry('Keyboard', phone.keyboard)] : []),
    ]),
  ];
  const name = phone.isInFront && !phone.isLocked ? 'Shop' : ' ';
  // The application's own frame does not turn.
  return entry('Application', [0, 0, phone.portrait.width, phone.portrait.height], windows, {
    name,
    label: name,
  });
}

export function agentRoutes(phone) {
  const found = [];
  const remember = (node) => elementNamed(String(found.push(node)));
  const boxOf = (element) =>
    phone.boxes().find(({ node }) => node === found[element - 1]) ??
    refuse('stale element reference', 'The element is not present any more');
  const alert = () =>
    phone.alert ??
    refuse(
      'no such alert',
      'An attempt was made to operate on a modal dialog when one was not open',
    );
  const ofApp = ({ bundleId }) =>
    (bundleId === APP_ID && phone.isInstalled) ||
    refuse('unknown error', `The application '${bundleId}' is not installed`);
  return {
    ...orientationRoutes(phone),
    'GET /source': (_body, { query, settings }) => {
      if (query.get('format') !== 'json')
        refuse('invalid argument', 'The stand-in writes only JSON');
      if (settings.waitForIdleTimeout !== 0 || settings.snapshotMaxDepth > 62)
        return new Promise(() => {});
      return sourceOf(phone, query.get('excluded_attributes'));
    },
    'GET /wda/locked': () => phone.isLocked,
    'GET /window/size': () => phone.size,
    'GET /screenshot': () => pngOf(phone, SCALE).toString('base64'),
    'POST /actions': (body) => performActions(phone, body),
    'POST /wda/keys': (body) => phone.write(need(body, { value: 'array' }).value.join('')),
    'POST /wda/element/:e/keyboardInput': (body, { element }) => {
      if (element !== '0') boxOf(element);
      for (const { key, modifierFlags } of need(body, { keys: 'array' }).keys)
        if (modifierFlags === 16) phone.chord(key);
    },
    'POST /wda/pressButton': ({ name }) => {
      if (!['home', 'volumeup', 'volumedown'].includes(name?.toLowerCase()))
        refuse('unknown error', `The button '${name}' is not supported`);
      phone.actions.push(`press ${name}`);
      if (name === 'home') phone.isInFront = false;
    },
    'GET /element/active': () =>
      remember(phone.focus ?? refuse('no such element', 'unable to find an element')),
    'POST /element': (body) => {
      const { using, value } = need(body, { using: 'string', value: 'string' });
      const [, type, ...edges] =
        /^type == 'XCUIElementType(\w+)' AND rect\.x == (\S+) AND rect\.y == (\S+) AND rect\.width == (\S+) AND rect\.height == (\S+)$/.exec(
          value,
        ) ?? [];
      if (using !== 'predicate string' || !type)
        refuse('invalid selector', `Unable to parse the format string "${value}"`);
      const box = phone
        .boxes()
        .find(
          ({ node, frame }) =>
            typeOf(node) === type && Object.values(rectOf(frame)).join() === edges.join(),
        );
      return remember(box?.node ?? refuse('no such element', 'unable to find an element'));
    },
    'GET /element/:e/rect': (_body, { element }) => rectOf(boxOf(element).frame),
    'GET /element/:e/attribute/hittable': (_body, { element }) => {
      const {
        node,
        frame: [x, y, width, height],
      } = boxOf(element);
      const middle = { x: x + width / 2, y: y + height / 2 };
      const top = phone.nodeAt(middle);
      return (
        (top === node || top?.isInvisible === true) && middle.y < (phone.keyboard?.[1] ?? Infinity)
      );
    },
    'POST /element/:e/clear': (_body, { element }) => void (boxOf(element).node.value = ''),
    'POST /element/:e/value': (body, { element }) => {
      const { node } = boxOf(element);
      if (node.options?.includes(need(body, { text: 'string' }).text)) node.value = body.text;
    },
    'GET /wda/alert/buttons': () => alert().buttons,
    'GET /alert/text': () => alert().text,
    'POST /alert/accept': ({ name }) => {
      if (!alert().buttons.includes(name))
        refuse('invalid element state', `Failed to find button with label '${name}' for alert`);
      phone.actions.push(`answer ${name}`);
      phone.alert = undefined;
    },
    'POST /wda/apps/state': ({ bundleId }) =>
      bundleId !== APP_ID || !phone.isRunning ? 1 : phone.isInFront ? 4 : 3,
    'POST /wda/apps/launch': (body) =>
      ofApp(body) &&
      !phone.isRunning &&
      phone.start({ env: body.environment, args: body.arguments }),
    'POST /wda/apps/activate': (body) => ofApp(body) && void (phone.isInFront = true),
    'POST /wda/apps/terminate': (body) => ofApp(body) && phone.stop(),
    'POST /url': (body) => void phone.actions.push(`open ${need(body, { url: 'string' }).url}`),
  };
}
