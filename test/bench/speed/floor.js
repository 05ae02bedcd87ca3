// The shop flow over the bare DevTools protocol: no readiness checks, no evidence, one page a worker.
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const { APP_URL, BROWSER_PATH, SHOP_PASSWORD } = process.env;
const [scenarios, ...flags] = process.argv.slice(2);
const profile = mkdtempSync(join(tmpdir(), 'reins-floor-'));
const browser = spawn(BROWSER_PATH, [...flags, `--user-data-dir=${profile}`], {
  stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
});

const replies = [];
let unread = '';
browser.stdio[4].setEncoding('utf8').on('data', (chunk) => {
  const messages = (unread + chunk).split('\0');
  unread = messages.pop();
  for (const { id, result, error } of messages.map((one) => JSON.parse(one)))
    replies[id]?.(error ? Promise.reject(new Error(error.message)) : result);
});
const send = (method, params, sessionId) =>
  new Promise((resolve) => {
    const id = replies.push(resolve) - 1;
    browser.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
  });

const FIND = `(css, test) => new Promise((resolve) => {
  const look = () => {
    const nodes = document.querySelectorAll(css), [node] = nodes;
    if (!node || !test(node, nodes.length)) return;
    node.scrollIntoViewIfNeeded();
    const box = node.getBoundingClientRect(), x = box.x + box.width / 2, y = box.y + box.height / 2;
    if (!node.contains(document.elementFromPoint(x, y))) return;
    observer.disconnect();
    resolve({ x, y });
  };
  const observer = new MutationObserver(look);
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  look();
})`;

let left = Number(scenarios);
async function work() {
  const { browserContextId } = await send('Target.createBrowserContext');
  const { targetId } = await send('Target.createTarget', { url: 'about:blank', browserContextId });
  const { sessionId } = await send('Target.attachToTarget', { targetId, flatten: true });
  const call = (method, params) => send(method, params, sessionId);
  await call('Emulation.setDeviceMetricsOverride', {
    width: 1280,
    height: 720,
    deviceScaleFactor: 1,
    mobile: false,
  });
  await call('Emulation.setEmulatedMedia', {
    features: [{ name: 'prefers-reduced-motion', value: 'reduce' }],
  });
  const id = (name) => `[data-testid="${name}"]`;
  const find = async (css, test = 'true') => {
    const expression = `(${FIND})(${JSON.stringify(css)}, (node, count) => ${test})`;
    return (await call('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true }))
      .result.value;
  };
  const tap = async (css) => {
    const press = { ...(await find(css)), button: 'left', clickCount: 1 };
    await Promise.all(
      ['mousePressed', 'mouseReleased'].map((type) =>
        call('Input.dispatchMouseEvent', { type, ...press }),
      ),
    );
  };
  const fill = async (name, text) => {
    await find(id(name), '(node.focus(), true)');
    await call('Input.insertText', { text });
  };
  const reads = (name, text) => find(id(name), `node.textContent === ${JSON.stringify(text)}`);

  while (left-- > 0) {
    await send('Storage.clearCookies', { browserContextId });
    await call('Page.navigate', { url: APP_URL });
    await fill('signin.email', 'demo@example.com');
    await fill('signin.password', SHOP_PASSWORD);
    await tap(id('signin.submit'));
    await tap(`${id('product.sencha')} button`);
    await tap(`${id('product.assam')} button`);
    await fill('shop.search', 'matcha');
    await find('[data-testid^="product."]', 'count === 1');
    await tap(`${id('product.matcha')} button`);
    await reads('nav.cart.count', '3');
    await tap(id('nav.cart'));
    await reads('cart.total', '$32.50');
    await tap(`${id('cart.row.assam')} button:last-of-type`);
    await reads('cart.total', '$26.50');
    await tap(id('cart.gift'));
    await reads('cart.total', '$28.50');
    await tap(id('cart.checkout'));
    await fill('checkout.address', '1 Example Street');
    await find(id('checkout.confirm'), '!node.disabled');
  }
}

await Promise.all([work(), work()]);
void send('Browser.close');
await once(browser, 'exit');
rmSync(profile, { recursive: true, maxRetries: 5 });
