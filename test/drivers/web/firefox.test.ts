// What Reins does for an installed Firefox that Playwright's own way does not.
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { PNG } from 'pngjs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { deadAddress } from '../../e2e/fixtures/projects.ts';
import { configOf, runFiles } from '../../fixtures/project.ts';
import { runYaml, scenarioOf, titled } from '../../fixtures/run-steps.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { ENGINES, useWeb } from '../../fixtures/web.ts';
import { runCli } from '../../hosts/cli/cli.ts';

describe.runIf(ENGINES.includes('firefox'))('on Firefox', () => {
  const web = useWeb('firefox');
  const run = (pages, ...steps) => web.run(pages, steps.join('\n'));

  test("a page's own built-ins and security policy hinder no step", async () => {
    const page = (_request, response) =>
      response
        .writeHead(200, {
          'content-type': 'text/html',
          'content-security-policy': "script-src 'unsafe-inline'",
        })
        .end(
          `<button onclick="window.said = 'tapped'">Go</button><script>Array.prototype.map = Element.prototype.getBoundingClientRect = null</script>`,
        );
    const steps = ['- tap: { label: Go }', '- eval: document.title = said', titled('tapped')];
    expect(await run({ '/': page }, ...steps)).toBeNull();
  });

  test('a canvas is pressed only once it is drawn', async () => {
    const page = `<canvas id=c></canvas><script>let frame = 0; const pen = c.getContext('2d');
      (function grow() { pen.fillRect(0, 0, ++frame * 3, 150); if (frame < 40) requestAnimationFrame(grow) })();
      c.onclick = () => (document.title = frame)</script>`;
    expect(await run(page, '- tap: { css: canvas, at: [20, 20] }', titled('40'))).toBeNull();
  });

  test('text goes in as input that a framework sees, also inside another site', async () => {
    const pages = {
      '/': `<iframe title=Card src="${web.otherSite}card"></iframe>`,
      // As React does, it takes a value that a script has set for no change.
      '/card': `<input id=n aria-label=Name><input id=m type=email aria-label=Mail value=somebody.with.a.long.name@example>
        <button onclick="this.textContent = seen + ' ' + m.value">Pay</button><script>let seen;
        n.oninput = ({ isTrusted }) => { if (isTrusted) seen = n.value }</script>`,
    };
    const failure = await run(
      pages,
      '- fill: { into: { label: Name }, text: a name that runs past the middle }',
      '- type: { into: { label: Name }, text: " für お茶" }',
      '- type: { into: { label: Mail }, text: .com }',
      '- tap: { label: Pay }',
      '- wait: { for: { label: a name that runs past the middle für お茶 somebody.with.a.long.name@example.com } }',
    );
    expect(failure).toBeNull();
  });

  test('a tap lands right after the scroll that it needed', async () => {
    const page = `<button>Top</button><div style="height: 2000px"></div><button onclick="document.title = 'end'">End</button>`;
    const steps = ['- tap: { label: Top }', '- tap: { label: End }', titled('end')];
    expect(await web.run(page, steps.join('\n'), { keep: 'all' })).toBeNull();
  });

  test('an error that comes late over a WebSocket fails a check of absence', async () => {
    const server = new WebSocketServer({ host: '127.0.0.1', port: 0 }).on('connection', (socket) =>
      socket.on('message', () => setTimeout(() => socket.send('Not saved'), 1200)),
    );
    onTestFinished(() => server.close());
    await once(server, 'listening');
    const page = `<button id=b disabled onclick="line.send('save')">Save</button><p id=out></p><script>
      const line = new WebSocket('ws://127.0.0.1:${server.address().port}');
      line.onopen = () => (b.disabled = false);
      line.onmessage = ({ data }) => (out.innerHTML = '<b role=alert>' + data)</script>`;
    const absent = '- assert: [exists: { role: alert, negate: true }]';
    expect(await run(page, '- tap: { label: Save }', absent)).toContain('Not saved');
  });

  test('a step after a slow link acts on the new page, and back returns', async () => {
    const second = (_request, response) =>
      setTimeout(() => {
        response.writeHead(200, { 'content-type': 'text/html' });
        response.end('<title>second</title><a href=/third>Next</a>');
      }, 900);
    const pages = {
      '/': '<a href=/empty>Stay</a> <a href=/second>Next</a>',
      '/empty': (_request, response) => response.writeHead(204).end(),
      '/second': second,
      '/third': '<title>third</title>',
    };
    const taps = ['Stay', 'Next', 'Next'].map((label) => `- tap: { label: ${label} }`);
    expect(await run(pages, ...taps, titled('third'), '- back: {}', titled('second'))).toBeNull();
  });

  test('an HTML5 drag brings its data, and is dropped only where it is taken', async () => {
    const page = `<p draggable=true ondragstart="event.dataTransfer.setData('text', 'tea')" ondragend="document.title += ' ended'">Tea</p>
      <p style="height: 90px" ondrop="document.title = 'wrong'">Shelf</p>
      <p style="height: 90px" ondragover="return false" ondrop="document.title += ' ' + event.dataTransfer.getData('text')">Basket</p>`;
    const drags = ['Shelf', 'Basket'].map(
      (label) => `- dragTo: { from: { label: Tea }, to: { label: ${label} } }`,
    );
    expect(await run(page, ...drags, titled('ended tea ended'))).toBeNull();
  });

  test("a request's body is judged, masked and passed on, also beside a mock", async () => {
    const received = [];
    const pages = {
      '/': `<button onclick="for (const path of ['/order', '/mocked']) fetch(path, { method: 'POST', body: JSON.stringify({ tea: 'grün', password: 'Kettle-31-on' }) })">Send</button>`,
      async '/order'(request, response) {
        received.push(await text(request));
        response.end('{}');
      },
    };
    const steps = [
      '- tap: { label: Send }',
      '- assert: [request: { path: /order, bodyMatches: grün, status: 200 }, request: { path: /mocked, status: 202 }]',
    ];
    const mocks = 'mocks: [{ match: { path: /mocked }, respond: { status: 202 } }]';
    const { failures, files } = await runYaml(scenarioOf(steps, mocks), web.serve(pages), {
      keep: 'all',
    });
    expect(failures).toEqual([null]);
    expect(received).toEqual(['{"tea":"grün","password":"Kettle-31-on"}']);
    const log = String(files.get('00-test/network.json'));
    expect(log).toContain('grün');
    expect(log).not.toMatch(/Kettle-31-on|reins-body/);
  });

  test('a picture shows a hidden field black', async () => {
    const session = await web.open('<input aria-label=Key style="width: 200px; height: 40px">');
    const app = session.app();
    const { ref } = (await app.snapshot()).elements.find(({ label }) => label === 'Key');
    const redAt = async (hidden) => {
      const { width, data } = PNG.sync.read(
        Buffer.from((await app.screenshot(hidden, 'png')).data),
      );
      return data[(25 * width + 100) * 4];
    };
    expect([await redAt([ref]), await redAt([])]).toEqual([0, 255]);
  });

  test('a second download of a file has the same name', async () => {
    const pages = {
      '/': '<a href=/file?one>One</a> <a href=/file?two>Two</a>',
      '/file': ({ url }, response) =>
        response.writeHead(200, { 'content-disposition': 'attachment; filename=a.csv' }).end(url),
    };
    const steps = ['One', 'Two'].flatMap((label) => [
      `- tap: { label: ${label} }`,
      `- assert: [download: { nameMatches: '^a\\.csv$', contains: ${label.toLowerCase()} }]`,
    ]);
    expect(await run(pages, ...steps)).toBeNull();
  });

  test('a fence stops a redirect to another site', async () => {
    const reached = [];
    const session = await web.open({
      '/': '<a href=/away>Away</a>',
      '/away': (_request, response) =>
        response.writeHead(302, { location: `${web.otherSite}outside` }).end(),
      '/outside': ({ url }, response) => response.end(String(reached.push(url))),
    });
    const stopped = new Promise((resolve) =>
      session.listen((event) => event.type === 'fencedIn' && resolve(event.url)),
    );
    await session.app().fenceIn(({ origin }) => web.url.startsWith(origin));
    await session.execute({ tap: { label: 'Away' } });
    expect([await stopped, reached]).toEqual([`${web.otherSite}outside`, []]);
    expect((await session.execute({ wait: { for: { label: 'Away' } } })).reason).toBeNull();
  });

  test('no prompt of its own holds a step, and no worker sends what cannot be seen', async () => {
    let posts = 0;
    const pages = {
      '/': `<button onclick="print(); document.title = ['SharedWorker' in window, 'serviceWorker' in navigator]">Print</button>
        <form method=post action=/post><button>Post</button></form>`,
      '/post': (_request, response) =>
        response
          .writeHead(200, { 'content-type': 'text/html' })
          .end(`<title>post ${++posts}</title>`),
    };
    const failure = await run(
      pages,
      ...['- tap: { label: Print }', titled('false,false')],
      ...['- tap: { label: Post }', titled('post 1'), '- reload: {}', titled('post 2')],
    );
    expect(failure).toBeNull();
  });

  test('an address with no server is named', async () => {
    expect(await run('<p>Tea', `- navigate: ${await deadAddress()}`)).toContain(
      'nothing is listening there',
    );
  });

  test('what it cannot do is refused by name, before any step', async () => {
    const files = {
      'reins.config.yaml': configOf('browser: firefox', web.url),
      'scenarios/a.yaml': [
        scenarioOf('- upload: { sel: { label: Tea }, files: [a.yaml], drop: true }'),
        scenarioOf('- pinch: { sel: { label: Tea }, scale: 2 }'),
        scenarioOf([], 'preconditions: { runsOn: { browser: { emulate: Pixel 7 } } }'),
      ].join(''),
    };
    const { failures } = await runFiles(files, { backend: web.serve('<p>Tea') });
    expect(failures).toEqual([
      expect.stringContaining('upload needs a Chromium-based browser'),
      expect.stringContaining('pinch needs a Chromium-based browser'),
      expect.stringContaining('Firefox cannot emulate a phone'),
    ]);
  });

  test('a check finds the selector that breaks only there', async () => {
    web.serve(`<button data-testid=save>Save</button><script>
      if (navigator.userAgent.includes('Firefox')) document.write('<p><button>Save</button>')</script>`);
    const cwd = tempFolder({ 'a.yaml': scenarioOf('- { tap: { label: Save }, timeout: 2 }') });
    const args = ['check', 'a.yaml', '--url', web.url, '--vary', 'browser', '--json'];
    const { code, stdout } = await runCli(args, { cwd });
    const [{ conditions, selectors }] = JSON.parse(stdout).scenarios;
    expect([code, ...conditions.map(({ name }) => name)]).toEqual([1, 'fresh 1', 'firefox']);
    expect(selectors).toMatchObject([{ verdict: 'broke', best: { selector: { id: 'save' } } }]);
  });
});
