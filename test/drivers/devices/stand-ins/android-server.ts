// The UiAutomator2 server, and the hierarchy that it and `uiautomator dump` write.
import { APP_ID } from './phone.ts';
import { pngOf } from './picture.ts';
import { elementNamed, need, orientationRoutes, performActions, refuse } from './web-driver.ts';

const CLASSES = {
  button: 'android.widget.Button',
  textbox: 'android.widget.EditText',
  checkbox: 'android.widget.CheckBox',
  heading: 'android.widget.TextView',
  listitem: 'android.widget.LinearLayout',
  webview: 'android.webkit.WebView',
};

const escaped = (value) =>
  String(value).replace(/[^ -~]|[<>&"]/gu, (one) => `&#${one.codePointAt(0)};`);

const SYSTEM_UI = 'com.android.systemui';

/** With `enableMultiWindows`, each window that takes touches is listed, the topmost first. */
export function hierarchyOf(phone, dialect = 'server', { enableMultiWindows = false } = {}) {
  phone.onRead();
  const owner = phone.isLocked ? SYSTEM_UI : phone.isInFront ? APP_ID : 'com.android.launcher3';
  const tag = (attributes, [x, y, width, height], children = []) => {
    const all = {
      index: 0,
      package: owner,
      text: '',
      'resource-id': '',
      'content-desc': '',
      checkable: false,
      checked: false,
      clickable: false,
      enabled: true,
      focused: false,
      password: false,
      scrollable: false,
      selected: false,
      ...attributes,
      bounds: `[${x},${y}][${x + width},${y + height}]`,
    };
    const name = dialect === 'server' ? attributes.class : 'node';
    const written = Object.entries(all).map(([key, value]) => `${key}="${escaped(value)}"`);
    return `<${name} ${written.join(' ')}>${children.join('')}</${name}>`;
  };
  // Only what shows is listed, cut to what shows of it.
  const write =
    (clip) =>
    ({ node, frame: [x, y, width, height], children }) => {
      const [top, bottom] = [
        Math.max(Math.round(y), clip[1]),
        Math.min(Math.round(y + height), clip[1] + clip[3]),
      ];
      if (bottom <= top) return '';
      const isField = node.role === 'textbox';
      return tag(
        {
          class: CLASSES[node.role],
          text: isField ? phone.shown(node) || (node.label ?? '') : (node.label ?? ''),
          'resource-id': node.id ? `${APP_ID}:id/${node.id}` : '',
          checkable: node.role === 'checkbox',
          checked: Boolean(node.checked),
          clickable: ['button', 'textbox', 'checkbox'].includes(node.role),
          enabled: !node.disabled,
          focused: focusedIn(phone).includes(node),
          password: Boolean(node.secure),
          ...(isField && { hint: node.label ?? '' }),
          ...(dialect === 'server' && {
            heading: node.role === 'heading',
            'showing-hint': isField && !node.value,
          }),
        },
        [x, top, width, bottom - top],
        children.map(write(clip)),
      );
    };
  const { title, rows, overlays } = phone.layout();
  const list = tag(
    { class: 'android.widget.ScrollView', scrollable: true },
    phone.list,
    rows.map(write(phone.list)),
  );
  const root = tag({ class: 'android.widget.FrameLayout' }, phone.window, [
    write(phone.window)(title),
    list,
    ...overlays.filter(({ node }) => !node.popup).map(write(phone.window)),
  ]);
  const foreign = (name, text, frame) =>
    tag({ class: 'android.widget.FrameLayout', package: name }, frame, [
      tag({ class: 'android.widget.TextView', package: name, text }, frame),
    ]);
  const windows = enableMultiWindows
    ? [
        foreign(SYSTEM_UI, '9:41', [0, 0, phone.size.width, 8]),
        phone.keyboard && foreign('com.android.inputmethod.latin', 'Suggestion', phone.keyboard),
        ...overlays.filter(({ node }) => node.popup).map(write(phone.window)),
        // The server skips a window whose app is too busy to answer.
        !phone.isBusy?.() && root,
      ].filter(Boolean)
    : [root];
  const toast =
    dialect === 'server' && phone.toast
      ? `<android.widget.Toast class="android.widget.Toast" text="${escaped(phone.toast)}"/>`
      : '';
  return `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation="${Number(phone.isLandscape)}">${windows.join('')}${toast}</hierarchy>`;
}

const KEYS = { 3: 'home', 4: 'back', 24: 'volumeUp', 25: 'volumeDown', 187: 'appSwitch' };

export function pressKey(phone, keycode, metastate = 0) {
  if (metastate === 4096 && keycode >= 29 && keycode <= 54)
    return phone.chord(String.fromCharCode(keycode + 68));
  if (keycode === 66 || keycode === 67) return phone.write(keycode === 66 ? '\n' : '\b');
  if (keycode === 4 && phone.isKeyboardUp) return void (phone.isKeyboardUp = false);
  if (keycode === 123) return undefined;
  if (keycode === 224) return void (phone.isAsleep = false);
  phone.actions.push(`press ${KEYS[keycode] ?? keycode}`);
  if (keycode === 3) phone.isInFront = false;
  if (keycode === 4) phone.onBack?.();
}

/** A WebView has the focus while a field of its page does. */
const focusedIn = (phone) =>
  phone
    .boxes()
    .map(({ node }) => node)
    .filter(
      (node) =>
        node === phone.focus || (node.role === 'webview' && node.children?.includes(phone.focus)),
    );

export function findFocused(phone, xpath) {
  const [, kind] = /^\/\/\*\[@focused="true"\]\[@class="(.+?)"\]/.exec(xpath ?? '') ?? [];
  const at = focusedIn(phone).findIndex(({ role }) => !xpath || CLASSES[role] === kind);
  return at < 0
    ? refuse('no such element', 'An element could not be located')
    : elementNamed(`${at}`);
}

export function setText(phone, { text, replace }, element = 0) {
  const node = focusedIn(phone)[element] ?? refuse('no such element', 'It could not be located');
  if (node.role !== 'textbox')
    refuse('invalid element state', `Cannot set the element to '${text}'`);
  node.value = (replace ? '' : phone.shown(node)) + text;
  if (text.endsWith('\\n')) phone.write('\n');
}

export function serverRoutes(phone) {
  const rectOf = ([x, y, width, height]) => ({ x, y, width, height });
  return {
    ...orientationRoutes(phone),
    'GET /source': (_body, { settings }) => {
      // By default it waits ten seconds for a screen that never goes idle.
      if (settings.waitForIdleTimeout !== 0) return new Promise(() => {});
      if (phone.toast && phone.apiLevel >= 31 && !phone.allowsHiddenApis)
        refuse('unknown error', "Cannot set AccessibilityNodeInfo's field 'mSealed' to 'true'");
      return phone.staleTree?.() ?? hierarchyOf(phone, 'server', settings);
    },
    'GET /screenshot': () => pngOf(phone, 1).toString('base64'),
    'POST /actions': (body) => performActions(phone, body, { keepsFingers: true }),
    'POST /keys': (body) => setText(phone, need(body, { text: 'string' })),
    'POST /element': (body) =>
      findFocused(phone, need(body, { strategy: 'string', selector: 'string' }).selector),
    'POST /element/:e/value': (body, { element }) =>
      setText(phone, need(body, { text: 'string' }), element),
    'POST /appium/device/press_keycode': (body) =>
      void pressKey(phone, need(body, { keycode: 'number' }).keycode, body.metastate),
    'POST /appium/device/set_clipboard': (body) =>
      void (phone.clipboard = Buffer.from(
        need(body, { content: 'string' }).content,
        'base64',
      ).toString()),
    'POST /appium/device/get_clipboard': () =>
      phone.apiLevel < 29 ? Buffer.from(phone.clipboard).toString('base64') : '',
    'POST /appium/list_windows': () => [
      { type: 1, rect: rectOf(phone.window) },
      ...(phone.keyboard ? [{ type: 2, rect: rectOf(phone.keyboard) }] : []),
    ],
  };
}
