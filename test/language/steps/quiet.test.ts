import { describe, expect, test } from 'vitest';
import { html, json } from '../../fixtures/http.ts';
import {
  ALERT,
  late,
  never,
  NO_ALERT,
  POST,
  runnerOn,
  SAVE,
  saving,
} from '../../fixtures/saving.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();
const run = runnerOn(web);

/** The same steps on an app whose request fails, and on its healthy twin. */
async function onBoth(page, steps, answer = (status) => late(json({}, status))) {
  const broken = await run({ '/': page, '/save': answer(500) }, steps, { timeout: 2 });
  const healthy = await run({ '/': page, '/save': answer(200) }, steps);
  expect(healthy.failure).toBeNull();
  expect([healthy.warnings, healthy.steps.flatMap((step) => step.warnings)].flat()).toEqual([]);
  return broken.failure;
}

describe('what is not there is judged once the app is quiet', () => {
  const page = saving(`if (!(await ${POST}).ok) ${ALERT}`);

  test.each([
    [NO_ALERT, 'Expected no match, but alert "Not saved" is there'],
    [
      '- assert: [{ count: { sel: { role: alert }, atMost: 0 } }]',
      'at most 0 matches, but found 1',
    ],
    ['- wait: { until: { gone: { role: alert } } }', 'Expected no match'],
  ])('%s', async (check, reason) => {
    expect(await onBoth(page, [SAVE, check])).toContain(reason);
  });

  test.each([
    ['a debounce', `setTimeout(async () => { if (!(await ${POST}).ok) ${ALERT} }, 300)`],
    ['a pause after the answer', `if (!(await ${POST}).ok) setTimeout(() => ${ALERT}, 300)`],
    ['a request before it', `await fetch('/'); if (!(await ${POST}).ok) ${ALERT}`],
    ['retries', `for (let n = 0; n < 4; n++) if ((await ${POST}).ok) return; ${ALERT}`],
    [
      'XMLHttpRequest',
      `const x = new XMLHttpRequest(); x.open('POST', '/save'); x.onload = () => x.status > 399 && ${ALERT}; x.send()`,
    ],
    [
      'an alert that dismisses itself',
      `if ((await ${POST}).ok) return; ${ALERT}; setTimeout(() => document.querySelector('p').remove(), 700)`,
    ],
    [
      'a message that takes frames to come in',
      `if ((await ${POST}).ok) return; for (let n = 0; n < 12; n++) await new Promise((go) => requestAnimationFrame(go)); ${ALERT}`,
    ],
    [
      'a job that is polled behind a spinner with no role',
      `const spin = b.animate({ rotate: ['0deg', '360deg'] }, { duration: 9000, iterations: Infinity }); let n = 0;
      const poll = setInterval(async () => { fetch('/'); if (++n !== 6) return; if (!(await ${POST}).ok) ${ALERT}; clearInterval(poll); spin.cancel() }, 150)`,
    ],
  ])('with %s', async (_name, script) => {
    expect(await onBoth(saving(script), [SAVE, NO_ALERT])).toContain('"Not saved" is there');
  });

  test.each([
    ['that floats', '<div style="position: fixed; top: 0; right: 0"><p>Failed</p></div>'],
    ['in a live region', '<div aria-live=polite><p>Failed</p></div>'],
  ])('with a toast %s, which dismisses itself', async (_name, toast) => {
    const script = `if ((await ${POST}).ok) return; document.body.insertAdjacentHTML('beforeend', '${toast}');
      setTimeout(() => document.querySelector('div').remove(), 2000)`;
    const steps = [SAVE, '- assert: [{ exists: { label: Failed, negate: true } }]'];
    const failure = async (status) =>
      (await run({ '/': saving(script), '/save': late(json({}, status)) }, steps)).failure;
    expect(await failure(500)).toContain('"Failed" is there');
    expect(await failure(200)).toBeNull();
  });

  test('a toast that says that the app is busy may go', async () => {
    const script = `document.body.insertAdjacentHTML('beforeend', '<p role=status>Saving</p>');
      await ${POST}; setTimeout(() => document.querySelector('p').remove(), 300)`;
    const steps = [SAVE, '- assert: [{ exists: { label: Saving, negate: true } }]'];
    expect((await run({ '/': saving(script), '/save': json({}) }, steps)).failure).toBeNull();
  });

  test('with a long pause between the last key and the save', async () => {
    const page = `<input id=i aria-label=Note><script>let timer; i.oninput = () => { clearTimeout(timer);
      timer = setTimeout(async () => { if (!(await ${POST}).ok) ${ALERT} }, 2000) }</script>`;
    const steps = ['- type: { into: { label: Note }, text: hi }', NO_ALERT];
    const failure = async (status) =>
      (await run({ '/': page, '/save': json({}, status) }, steps)).failure;
    expect(await failure(500)).toContain('"Not saved" is there');
    expect(await failure(200)).toBeNull();
  });

  test.each([
    ['a POST', `await ${POST}`],
    ['a second POST', `await fetch('/', { method: 'POST' }); await ${POST}`],
    [
      "a POST after a write that only has a sign-in's words",
      `await fetch('/?author=1', { method: 'POST', body: 'authenticity_token=a&session=3' }); await ${POST}`,
    ],
    ['a POST after a read', `await fetch('/'); await ${POST}`],
    [
      'a PUT after a write',
      `await fetch('/', { method: 'POST' }); await fetch('/save', { method: 'PUT' })`,
    ],
  ])('%s with no answer at the timeout has no outcome yet', async (_name, script) => {
    const failure = async (answer, steps) =>
      (await run({ '/': saving(script), '/save': answer }, steps, { timeout: 0.6 })).failure;
    expect(await failure(never, [SAVE, NO_ALERT])).toContain(`${web.url}save has no answer after`);
    expect(await failure(json({}), [SAVE, NO_ALERT])).toBeNull();
  });

  test.each([
    ['the load', `${saving('')}<script>${POST}</script>`],
    ['a sign-in', saving(`await fetch('/?login', { method: 'POST' }); ${POST}`)],
    [
      'a password',
      saving(`await fetch('/', { method: 'POST', body: '{"password":"x"}' }); ${POST}`),
    ],
    [
      'a join',
      saving(`await fetch('/', { method: 'POST' }); fetch('/save?events', { method: 'POST' })`),
    ],
    ['a tap', saving(`fetch('/save?poll', { method: 'POST' })`)],
  ])('a long poll by POST that %s starts is only named', async (_name, page) => {
    const { failure, steps } = await run({ '/': page, '/save': never }, [SAVE, NO_ALERT], {
      timeout: 0.6,
    });
    expect(failure).toBeNull();
    expect(steps[1].warnings.join()).toContain('had not ended');
  });

  test('an app that is still retrying at the timeout has no outcome yet', async () => {
    const script = `for (let n = 0; n < 6; n++) { if ((await ${POST}).ok) return;
      await new Promise((go) => setTimeout(go, 900 * 2 ** n)) } ${ALERT}`;
    expect(await onBoth(saving(script), [SAVE, NO_ALERT], (status) => json({}, status))).toContain(
      `${web.url}save keeps giving a server error, and the app is still trying again`,
    );
  });

  test('with a body that comes long after its headers, and one that is never read', async () => {
    const answer = (status) => (_request, response) => {
      response.writeHead(200, { 'cache-control': 'no-store' }).flushHeaders();
      late(() => response.end(String(status)))();
    };
    const script = `${POST}; if ((await (await ${POST}).json()) === 500) ${ALERT}`;
    expect(await onBoth(saving(script), [SAVE, NO_ALERT], answer)).toContain('"Not saved"');
  });

  test('with another action in between', async () => {
    const steps = [SAVE, '- fill: { into: { label: Note }, text: a }', NO_ALERT];
    expect(await onBoth(`<input aria-label=Note>${page}`, steps)).toContain('"Not saved"');
  });

  test('with a mock that is slow', async () => {
    const mocks = 'mocks: [{ match: { path: /save }, respond: { status: 500, delayMs: 400 } }]';
    expect((await run(page, [SAVE, NO_ALERT], {}, mocks)).failure).toContain('"Not saved"');
  });

  test('an empty text, and an attribute that is absent', async () => {
    const marking = `<p data-testid=note>&nbsp;</p>${saving(`if (!(await ${POST}).ok) { b.ariaInvalid = true; document.querySelector('p').textContent = 'No' }`)}`;
    expect(
      await onBoth(marking, [SAVE, "- assert: [{ text: { sel: { id: note }, equals: '' } }]"]),
    ).toContain('but it is "No"');
    const absent = '{ attribute: { sel: { label: Save }, name: aria-invalid, absent: true } }';
    expect(await onBoth(marking, [SAVE, `- assert: [${absent}]`])).toContain('but it has');
  });

  test('an alert that was there before, or that a check has seen, may take its time to go', async () => {
    const leaving = `setTimeout(() => document.querySelector('p').remove(), 300)`;
    expect(
      await web.run(`<p role=alert>Old</p>${saving(leaving)}`, `${SAVE}\n${NO_ALERT}`),
    ).toBeNull();
    const seen = `${SAVE}\n- wait: { for: { role: alert } }\n${NO_ALERT}`;
    expect(await web.run(saving(`${ALERT}; ${leaving.replace('300', '1200')}`), seen)).toBeNull();
  });

  test.each([
    ['its data', `<script>fetch('/save').then((answer) => answer.ok || ${ALERT})</script>`],
    [
      'a splash screen',
      `Loading<script>setTimeout(async () => (await fetch('/save')).ok || ${ALERT}, 1550)</script>`,
    ],
  ])('on a page that boots with %s', async (_name, booting) => {
    const pages = (status) => ({ '/': `<body>${booting}`, '/save': late(json({}, status)) });
    expect((await run(pages(500), NO_ALERT)).failure).toContain('"Not saved"');
    expect((await run(pages(200), NO_ALERT)).failure).toBeNull();
  });
});

describe('an iframe that was not read never counts as empty', () => {
  const framing = (src) =>
    `<main><h1>Shop</h1></main>${saving(`document.body.append(Object.assign(document.createElement('iframe'), { src: '${src}' }))`)}`;

  test('one that is loading is waited for', async () => {
    const answer = (status) => late(html(status === 200 ? 'Fine' : '<p role=alert>Not saved</p>'));
    for (const src of ['/save', `${web.otherSite}save`])
      expect(await onBoth(framing(src), [SAVE, NO_ALERT], answer)).toContain('"Not saved"');
  });

  test.each([
    ['gets no answer', never],
    ['never ends', (_request, response) => response.write(`<p>${' '.repeat(2000)}`)],
    ['hangs', html('<script>for (;;);</script>')],
  ])(
    'one that %s fails the check, unless the check is about another part',
    async (_name, frame) => {
      const pages = { '/': framing(`${web.otherSite}frame`), '/frame': frame };
      const elsewhere =
        '- assert: [{ exists: { role: alert, within: { role: main }, negate: true } }]';
      const { failure } = await run(pages, [SAVE, NO_ALERT], { timeout: 0.5 });
      expect(failure).toContain(`The iframe of ${web.otherSite}frame is still loading`);
      expect((await run(pages, [SAVE, elsewhere], { timeout: 0.5 })).failure).toBeNull();
    },
  );

  test('empty, sandboxed and lazy ones are read', async () => {
    const page = `<iframe></iframe><iframe sandbox srcdoc=Hi></iframe><iframe sandbox src=/inner></iframe>
      <div style="height: 20000px"></div><iframe loading=lazy src=/inner></iframe>`;
    const { failure, steps } = await run({ '/': page, '/inner': 'Hi' }, NO_ALERT);
    expect([failure, steps[0].warnings]).toEqual([null, []]);
  });
});

describe('if and forEach', () => {
  const listing = (ids) => ({
    '/': `<ul id=list></ul><button>Add</button><script>fetch('/teas').then((answer) => answer.json()).then((ids) => {
      list.innerHTML = ids.map((id) => '<li data-testid=tea.' + id + '>' + id).join('') })</script>`,
    '/teas': late(json(ids)),
  });
  const decisions = async (ids, step) =>
    (await run(listing(ids), step)).steps.map(({ decision, action }) => decision ?? action);

  test('a condition is judged once the data has come', async () => {
    const step =
      '- if: { condition: { exists: { role: listitem } }, then: [{ tap: { label: Add } }] }';
    expect(await decisions(['sencha'], step)).toEqual(['took then', 'tap']);
    expect(await decisions([], step)).toEqual(['took else']);
  });

  test('a loop goes over what came', async () => {
    const step = `- forEach: { sel: { idMatches: tea.* }, as: tea, steps: [{ tap: { id: '\${vars.tea}' } }] }`;
    expect(await decisions(['sencha', 'assam'], step)).toEqual(['2 matches', 'tap', 'tap']);
    expect(await decisions([], step)).toEqual(['0 matches']);
  });
});

describe('a request that was sent counts', () => {
  const NONE = '- assert: [{ request: { path: /save, count: 0 } }]';
  const ONE = '- assert: [{ request: { path: /save, count: 1 } }, { event: { path: /save } }]';

  test.each([
    ['is cut off', POST, (_request, response) => response.destroy()],
    ['is aborted', `fetch('/save', { signal: AbortSignal.timeout(50) })`, never],
    ['has no answer', POST, never],
    ['comes late', `setTimeout(() => ${POST}, 300)`, json({})],
  ])('when it %s', async (_name, script, answer) => {
    const pages = { '/': saving(script), '/save': answer };
    const failure = async (steps) => (await run(pages, steps, { timeout: 1 })).failure;
    expect(await failure([SAVE, NONE])).toContain('Expected 0 matches, but found 1');
    expect(await failure([NONE, SAVE, ONE])).toBeNull();
  });
});

describe('a page that never goes quiet', () => {
  const stream = (type) => (_request, response) =>
    response.writeHead(200, { 'content-type': type }).write('data: 1\n\n');
  const worker = (_request, response) =>
    response.writeHead(200, { 'content-type': 'text/javascript' }).end('onconnect = () => {}');
  const ROUNDS = [NO_ALERT, SAVE, NO_ALERT, SAVE, NO_ALERT, '- reload: {}', NO_ALERT, SAVE];

  /** How often a wait ran out. The app is the same, but for its failure, in both runs. */
  async function waitsGivenUp(script, feed, onSave = () => {}) {
    const page = `${saving(`if (!(await ${POST}).ok) ${ALERT}`)}<script>${script}</script>`;
    const pages = (status) => ({
      '/': page,
      '/feed': feed,
      '/save': (request, response) => (onSave(), late(json({}, status), 200)(request, response)),
    });
    const { failure, steps, warnings } = await run(pages(200), ROUNDS, { timeout: 3 });
    expect(failure).toBeNull();
    const broken = await run(pages(500), ROUNDS, { timeout: 1 });
    expect(broken.failure).toContain('step 2 (assert): Expected no match');
    return [...steps.flatMap((step) => step.warnings), ...warnings];
  }

  test.each([
    ['an event stream', `new EventSource('/feed')`, stream('text/event-stream')],
    [
      'a fetched stream',
      `fetch('/feed').then((answer) => answer.body.pipeTo(new WritableStream()))`,
      stream('text/plain'),
    ],
    [
      'a poll that is always open',
      `setInterval(() => fetch('/feed?t=' + Date.now()), 100)`,
      late(json({}), 250),
    ],
    [
      'a poll that pauses',
      `(async () => { for (;;) { await fetch('/feed'); await new Promise((go) => setTimeout(go, 150)) } })()`,
      json({}),
    ],
    ['a long poll of Socket.IO', `fetch('/feed?EIO=4&transport=polling')`, never],
    [
      'a clock',
      `(function tick() { document.title = Date.now(); setTimeout(tick, 100 - Date.now() % 100) })()`,
      never,
    ],
    [
      'an animation that starts again',
      `(function pulse() { b.animate({ opacity: [0.5, 1] }, 300).onfinish = pulse })()`,
      never,
    ],
    ['a drawing loop', `(function draw() { requestAnimationFrame(draw) })()`, never],
    [
      'an ornament that turns',
      `document.body.appendChild(document.createElement('hr')).animate({ rotate: ['0deg', '1deg'] }, { duration: 900, iterations: Infinity })`,
      never,
    ],
    ['a shared worker', `new SharedWorker('/feed')`, worker],
  ])('costs no timeout with %s', async (_name, script, feed) => {
    expect(await waitsGivenUp(script, feed)).toEqual([]);
  });

  test('costs one timeout with a long poll that looks like a slow answer', async () => {
    const held = [];
    const script = `(async () => { for (let at = 0; ; at++) await fetch('/feed?after=' + at) })()`;
    const answerAll = () => held.splice(0).forEach((response) => response.end('news'));
    expect(
      await waitsGivenUp(script, (_request, response) => held.push(response), answerAll),
    ).toEqual([`GET ${web.url}feed?after=0 had not ended, and the wait for it was given up.`]);
  });

  test('a failure does not blame the script of a shared worker', async () => {
    const pages = { '/': `<p>Hi</p><script>new SharedWorker('/feed')</script>`, '/feed': worker };
    const { warnings } = await run(pages, [NO_ALERT, '- tap: { label: Missing }\n  timeout: 0.2']);
    expect(warnings).toEqual([]);
  });
});

test('`settled` fails on a screen that keeps changing', async () => {
  const counting = (most) =>
    `<p id=p></p><script>let n = 0; (function step() { p.textContent = n; if (n++ < ${most}) requestAnimationFrame(step) })()</script>`;
  const steps = `- wait: { until: settled }\n- assert: [{ exists: { label: '20' } }]\n  timeout: 0`;
  expect(await web.run(counting(20), steps)).toBeNull();
  expect(await web.run(counting(1e9), steps, { timeout: 0.5 })).toContain('still changing');
});

test('a startWhen that never holds fails the scenario, and is named', async () => {
  const steps = '- tap: { label: Save }';
  const settings = (label) => ({ startWhen: { label }, timeout: 1 });
  expect(await web.run(saving(''), steps, settings('Save'))).toBeNull();
  const late = await run(saving(''), steps, { ...settings('Ready'), keep: 'failures' });
  expect(late.failure).toContain('The app never got ready: startWhen is { label: Ready }.');
  expect([late.steps, late.artifacts[0].name]).toEqual([[], '00-test/launch/after.jpeg']);
});

test('`scroll` finds a list that stands beside the middle of the page', async () => {
  const page = `<div id=l style="width: 200px; height: 400px; overflow: auto"><div id=rows style="height: 6000px; position: relative"></div></div>
    <script>(l.onscroll = () => { const first = Math.floor(l.scrollTop / 30); rows.innerHTML = Array.from({ length: 15 },
      (_, n) => '<p style="position: absolute; margin: 0; top: ' + (first + n) * 30 + 'px">Row ' + (first + n)).join('') })()</script>`;
  expect(await web.run(page, '- scroll: { to: { label: Row 60 } }')).toBeNull();
});

test.each([
  ['press: A', 'onkeydown'],
  ['type: { text: a }', 'onkeydown'],
  ['tapPoint: { x: 0.1, y: 0.1 }', 'onclick'],
  ['swipe: { direction: up }', 'onwheel'],
])('%s waits until a new page has started', async (step, handler) => {
  const page = `<h1 style="height: 200px">Tea</h1><script>
    fetch('/settings').then(() => (${handler} = () => (document.title = document.body.innerText = 'heard')))</script>`;
  const pages = { '/': 'Home', '/app': page, '/settings': late(json({})) };
  const steps = ['- navigate: /app', `- ${step}`, '- assert: [title: { equals: heard }]'];
  expect((await run(pages, steps)).failure).toBeNull();
});
