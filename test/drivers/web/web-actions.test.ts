import { expect, test } from 'vitest';
import { BRIEFLY, runYaml } from '../../fixtures/run-steps.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();
const titled = (title) => `- assert: [{ title: { equals: "${title}" } }]`;
const setsTitle = "onclick=\"document.title = event.isTrusted ? 'tapped' : 'forged'\"";

test.each([
  [
    'under a sticky header',
    `<div style="position: fixed; top: 0; height: 200px; width: 100%; background: red"></div>
    <div style="height: 900px"></div><button ${setsTitle}>Go</button><div style="height: 2000px"></div><script>scrollTo(0, 880)</script>`,
  ],
  [
    'in a scrolled box',
    `<div style="height: 80px; overflow: auto"><div style="height: 300px"></div><button ${setsTitle}>Go</button></div>`,
  ],
  [
    'still sliding in',
    `<button id=b ${setsTitle}>Go</button><script>b.animate({ translate: ['900px', '0'] }, 400)</script>`,
  ],
  [
    'wrapped over two lines',
    `<p style="width: 90px; line-height: 60px; font: 16px monospace">1234567 <a href=# aria-label=Go ${setsTitle}>a b</a></p>`,
  ],
  [
    'in a shadow root',
    `<div><template shadowrootmode=open><button ${setsTitle}><slot></slot></button></template>Go</div>`,
  ],
  [
    'on a page with replaced built-ins',
    `<button ${setsTitle}>Go</button><script>JSON.stringify = Array.prototype.map = Element.prototype.getBoundingClientRect = null</script>`,
  ],
])('taps a target %s', async (_where, html) => {
  expect(await web.run(html, `- tap: { label: Go }\n${titled('tapped')}`)).toBeNull();
});

test('acts inside a cross-site iframe that is out of sight, and after it navigates', async () => {
  const pages = {
    '/': `<button>Pay</button><div style="height: 2000px"></div><iframe title=Card src="${web.otherSite}card"></iframe>`,
    '/card': '<form action=/done><label>Number <input name=n></label><button>Pay</button></form>',
    '/done': '<script>document.write(location.search)</script>',
  };
  const steps = `
- fill: { into: { label: Number }, text: 4242 }
- tap: { label: Pay, within: { label: Card } }
- wait: { for: { text: n=4242 } }`;
  expect(await web.run(pages, steps)).toBeNull();
  expect(await web.run(pages, '- tap: { label: Pay }', BRIEFLY)).toContain('2 elements match');
});

test('an overlay in the outer page covers an element in an iframe', async () => {
  const pages = {
    '/': '<iframe src=/inner></iframe><div role=dialog style="position: fixed; inset: 0">Wait</div>',
    '/inner': '<button>Go</button>',
  };
  expect(await web.run(pages, '- tap: { label: Go }', BRIEFLY)).toContain(
    'is covered by dialog "Wait"',
  );
});

test('works under a strict content security policy', async () => {
  const page = (_request, response) => {
    response.writeHead(200, {
      'content-type': 'text/html',
      'content-security-policy': "default-src 'none'",
    });
    response.end('<label>Gift <input type=checkbox></label>');
  };
  expect(
    await web.run({ '/': page }, '- setChecked: { sel: { label: Gift }, checked: true }'),
  ).toBeNull();
});

test('a step after a slow navigation acts on the new page', async () => {
  const pages = {
    '/': '<a href=/second>Next</a>',
    '/second': (_request, response) =>
      setTimeout(
        () =>
          response.writeHead(200, { 'content-type': 'text/html' }).end('<a href=/third>Next</a>'),
        900,
      ),
    '/third': '<title>third</title>',
  };
  expect(
    await web.run(pages, `- tap: { label: Next }\n- tap: { label: Next }\n${titled('third')}`),
  ).toBeNull();
});

test('a page that is still arriving is judged only when it is whole', async () => {
  let arriving;
  const pages = {
    '/': '<a href=/halves>Next</a>',
    '/halves': (_request, response) => {
      arriving = response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' });
      arriving.write(`<button>Pay</button><script>setTimeout(() => fetch('/rest'), 400)</script>`);
    },
    '/rest': (_request, response) => {
      arriving.end('<button>Pay</button>');
      response.end();
    },
  };
  const steps = `- { tap: { label: Next }, timeout: 20 }
- assert: [{ count: { sel: { label: Pay }, equals: 1 } }]
  timeout: 1`;
  expect(await web.run(pages, steps)).toMatch(/\b2\b/);
});

test.each([
  ['once it has loaded, and never closes', '', 'onload = () => setTimeout(rewrite)'],
  [
    'while it arrives',
    '<script src=/never></script>',
    'setTimeout(() => (rewrite(), document.close()), 400)',
  ],
])('acts on a page that a script writes anew %s', async (_when, rest, start) => {
  const pages = {
    '/': '<a href=/written>Next</a>',
    '/written': `<script>const rewrite = () => document.write(\`<button ${setsTitle}>Pay</button>\`);
      ${start}</script>${rest}`,
    '/never': () => {},
  };
  expect(
    await web.run(pages, `- tap: { label: Next }\n- tap: { label: Pay }\n${titled('tapped')}`),
  ).toBeNull();
});

test('navigates, goes back and reloads', async () => {
  const pages = {
    '/': '<title>home</title>',
    '/b': '<script>document.title = sessionStorage.n = +(sessionStorage.n ?? 0) + 1</script>',
  };
  const steps = [
    '- navigate: /b?q=1',
    '- assert: [{ url: { contains: /b?q=1 } }]',
    '- reload:',
    titled('2'),
    '- back: {}',
    titled('home'),
  ];
  expect(await web.run(pages, steps.join('\n'))).toBeNull();
  expect(await web.run(pages, titled('away'), BRIEFLY)).toContain(
    'Expected the title to equal "away", but it is "home"',
  );
  expect(await web.run(pages, '- assert: [{ url: { matches: /b$ } }]', BRIEFLY)).toContain(
    `but it is "${web.url}"`,
  );
});

test.each([
  ['not displayed', 'display: none'],
  [
    'clipped to a speck',
    'position: absolute; width: 1px; height: 1px; clip-path: inset(50%); left: 300px',
  ],
])('checks a box that is %s through its label', async (_how, style) => {
  const html = `<label><input type=checkbox style="${style}" onchange="document.title = checked"><span>Gift</span></label>`;
  expect(
    await web.run(html, `- setChecked: { sel: { label: Gift }, checked: true }\n${titled('true')}`),
  ).toBeNull();
});

test('says so when a box refuses to change', async () => {
  const html = '<input type=checkbox aria-label=Gift onclick="return false">';
  expect(
    await web.run(html, '- setChecked: { sel: { label: Gift }, checked: true }', BRIEFLY),
  ).toContain('is still unchecked');
});

test('fills dates, ranges and editable regions, and fails when nothing lands', async () => {
  const html = `<input type=date aria-label=Day><input type=range aria-label=Level><input type=number aria-label=Age>
    <div contenteditable aria-label=Notes>old <b>text</b></div><input readonly aria-label=Fixed>`;
  const fills = { Day: '2031-04-09', Level: '70', Notes: 'new text' };
  const steps = Object.entries(fills).flatMap(([label, text]) => [
    `- fill: { into: { label: ${label} }, text: ${text} }`,
    `- assert: [{ value: { sel: { label: ${label} }, equals: ${text} } }]`,
  ]);
  expect(await web.run(html, steps.join('\n'))).toBeNull();
  expect(await web.run(html, '- fill: { into: { label: Day }, text: 9/4/2031 }')).toContain(
    'did not take the text',
  );
  expect(await web.run(html, '- fill: { into: { label: Age }, text: abc }')).toContain(
    'did not take the text',
  );
  expect(await web.run(html, '- fill: { into: { label: Fixed }, text: a }', BRIEFLY)).toContain(
    'is read-only',
  );
});

test('type adds to the end of what a field holds', async () => {
  const html = '<input aria-label=Name value="a long text that runs past the middle">';
  const steps =
    '- type: { into: { label: Name }, text: "!" }\n- assert: [{ value: { sel: { label: Name }, matches: middle!$ } }]';
  expect(await web.run(html, steps)).toBeNull();
});

test('taps at a point with modifiers, and reaches a bare node by css', async () => {
  const html =
    '<div class=pad style="width: 90px; height: 90px" onclick="document.title = [event.offsetX, event.offsetY, event.shiftKey]"></div>';
  expect(
    await web.run(
      html,
      `- tap: { css: .pad, at: [7, 9], modifiers: [Shift] }\n${titled('7,9,true')}`,
    ),
  ).toBeNull();
  expect(await web.run(html, '- tap: { css: "div[" }')).toContain(
    '"div[" is not a valid CSS selector.',
  );
});

test('names a key that does not exist', async () => {
  expect(await web.run('', '- press: Retrun')).toContain('There is no key called "Retrun".');
});

test('visible minds opacity and covers, but not pointer-events', async () => {
  const html = `<p style="opacity: 0">Faded</p><p style="pointer-events: none">Toast</p>
    <div style="position: relative"><p>Under</p><div role=img style="position: absolute; inset: 0"></div></div>`;
  const check = (label, settings) =>
    web.run(html, `- assert: [{ visible: { label: ${label} } }]`, settings);
  expect(await check('Toast')).toBeNull();
  expect(await check('Faded', BRIEFLY)).toContain('is transparent');
  expect(await check('Under', BRIEFLY)).toContain('is covered by img');
});

test('dismisses an alert and says so', async () => {
  const yaml = `- name: t\n  steps:\n    - tap: { label: Delete }\n    ${titled('gone')}`;
  const { manifest } = await runYaml(
    yaml,
    web.serve(`<button onclick="alert('Deleted'); document.title = 'gone'">Delete</button>`),
  );
  expect(manifest.ok).toBe(true);
  expect(manifest.scenarios[0].steps[0].warnings).toEqual([
    "The page's alert dialog was dismissed: Deleted",
  ]);
});

test('carries no cookie or storage from one scenario to the next', async () => {
  const html = `<script>document.title = 'seen:' + document.cookie + (localStorage.a ?? ''); document.cookie = 'a=1'; localStorage.a = 1</script>`;
  const { manifest } = await runYaml(
    `- name: t\n  steps:\n    ${titled('seen:')}\n`.repeat(2),
    web.serve(html),
  );
  expect(manifest.scenarios.map(({ status }) => status)).toEqual(['passed', 'passed']);
});
