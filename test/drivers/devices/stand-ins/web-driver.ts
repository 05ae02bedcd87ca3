// The WebDriver rules that the UiAutomator2 server, WebDriverAgent and Appium share.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const STATUSES = {
  'invalid argument': 400,
  'invalid element state': 400,
  'invalid session id': 404,
  'no such alert': 404,
  'no such element': 404,
  'unknown command': 404,
};

export function refuse(error, message) {
  throw Object.assign(new Error(message), { error });
}

export function need(body, types) {
  for (const [key, type] of Object.entries(types)) {
    const found = Array.isArray(body?.[key]) ? 'array' : typeof body?.[key];
    if (found !== type) refuse('invalid argument', `'${key}' must be a ${type}`);
  }
  return body;
}

export const elementNamed = (id) => ({ ELEMENT: id, 'element-6066-11e4-a52e-4f735466cecf': id });

/** The strokes of one pointer source. With `phone`, a finger may stay down from one request to the next. */
function strokesOf({ id, parameters, actions }, phone) {
  if (parameters?.pointerType !== 'touch')
    refuse('invalid argument', `Only pointer type 'touch' is supported for '${id}'`);
  const strokes = [];
  let [point, stroke, upAt, time] = [undefined, phone?.finger, -1, 0];
  for (const { type, x, y, duration = 0 } of actions) {
    if (!Number.isInteger(duration) || duration < 0)
      refuse('invalid argument', 'duration must be a whole number, not negative');
    time += duration;
    if (type === 'pointerMove') {
      if (typeof x !== 'number' || typeof y !== 'number')
        refuse('invalid argument', 'Both coordinates must be set');
      point = { x, y };
      if (stroke) Object.assign(stroke, { to: point, hasMoved: true, rested: 0 });
    } else if (type === 'pointerDown') {
      if (stroke || !point || time === upAt)
        refuse(
          'invalid argument',
          'pointerDown needs a move before it, and a pause after the last',
        );
      stroke = { from: point, to: point, held: 0, rested: 0 };
    } else if (type === 'pause') {
      if (stroke) stroke[stroke.hasMoved ? 'rested' : 'held'] += duration;
    } else if (type === 'pointerUp') {
      if (!stroke) refuse('invalid argument', 'Pointer Up must not be the first action');
      strokes.push(stroke);
      [stroke, upAt] = [undefined, time];
    } else refuse('invalid argument', `The item type '${type}' is not supported`);
  }
  if (phone) phone.finger = stroke;
  else if (stroke)
    refuse('invalid argument', 'A pointer that is down must be lifted in the same chain');
  return strokes;
}

export function performActions(phone, body, { keepsFingers = false } = {}) {
  const sources = need(body, { actions: 'array' }).actions;
  if (new Set(sources.map(({ id }) => id)).size < sources.length || sources.some(({ id }) => !id))
    refuse('invalid argument', 'Each action needs an id of its own');
  for (const { actions } of sources.filter(({ type }) => type === 'key')) {
    for (const { value } of actions.filter(({ type }) => type === 'keyDown')) {
      if (!/^[\t\n -~]$/.test(value))
        refuse(
          'invalid argument',
          'KeyCharacterMap.getEvents is unable to synthesize KeyEvent sequence',
        );
      phone.write(value);
    }
  }
  const fingers = sources
    .filter(({ type }) => type === 'pointer')
    .map((source) => strokesOf(source, keepsFingers ? phone : undefined));
  fingers[0]?.forEach((_, at) => phone.touch(fingers.map((strokes) => strokes[at])));
}

export function orientationRoutes(phone) {
  return {
    'GET /orientation': () => (phone.isLandscape ? 'LANDSCAPE' : 'PORTRAIT'),
    'POST /orientation': ({ orientation }) => {
      if (!['PORTRAIT', 'LANDSCAPE'].includes(orientation))
        refuse('invalid argument', `No orientation ${orientation}`);
      if (!phone.isPortraitOnly) phone.isLandscape = orientation === 'LANDSCAPE';
    },
  };
}

/**
 * `routes` are under the session; `:e` stands for an element. `phone.onRequest(route, response)`
 * may take over a request, to inject a fault.
 */
export function webDriverServer(
  phone,
  routes,
  { onSession = () => ({}), base = '', mostBytes = Infinity } = {},
) {
  const server = createServer(async (request, response) => {
    const url = new URL(request.url.slice(base.length), 'http://stand-in');
    const [, session, rest = url.pathname] = /^\/session\/([^/]+)(.*)$/.exec(url.pathname) ?? [];
    const [, element] = /\/element\/(?!active)([^/]+)/.exec(rest) ?? [];
    const route =
      `${request.method} ${element ? rest.replace(`/element/${element}`, '/element/:e') : rest}`.trim();
    const payload = await text(request).catch(() => '');
    const answer = (status, value) => {
      if (phone.onAnswer?.(route, response)) return;
      response.writeHead(status, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ sessionId: server.session ?? null, value: value ?? null }));
    };
    phone.calls.push(route);
    if (Buffer.byteLength(payload) > mostBytes) return response.writeHead(413).end();
    if (phone.onRequest?.(route, response)) return;
    try {
      const body = request.method === 'POST' ? JSON.parse(payload) : undefined;
      if (route === 'GET /status' && !session) return answer(200, { ready: true });
      if (route === 'POST /session' && !session) {
        const { alwaysMatch } = need(need(body, { capabilities: 'object' }).capabilities, {
          alwaysMatch: 'object',
          firstMatch: 'array',
        });
        const capabilities = onSession(alwaysMatch, request);
        [server.session, server.settings] = [randomUUID(), {}];
        return answer(200, { sessionId: server.session, capabilities });
      }
      if (!session || session !== server.session)
        refuse('invalid session id', `The session identified by ${session} is not known`);
      if (route === 'DELETE') return answer(200, (server.session = undefined));
      if (route === 'POST /appium/settings')
        return answer(
          200,
          void Object.assign(server.settings, need(body, { settings: 'object' }).settings),
        );
      if (!routes[route]) refuse('unknown command', `Unhandled endpoint: ${route}`);
      answer(
        200,
        await routes[route](body, { element, query: url.searchParams, settings: server.settings }),
      );
    } catch ({ error = 'unknown error', message }) {
      answer(STATUSES[error] ?? 500, { error, message, stacktrace: '' });
    }
  });
  return server;
}
