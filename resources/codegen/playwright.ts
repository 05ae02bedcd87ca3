// A generated test gets those blocks of this file that it names. A blank line ends a block.
import { execFileSync } from 'node:child_process';
import { createHmac, randomInt } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import {
  devices,
  type Download,
  expect,
  type Locator,
  type Page,
  type Request,
  selectors,
  test,
} from '@playwright/test';

export type Point = { x: number; y: number };

export type Limit = { timeout?: number };

export function secret(name: string) {
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name} in the environment.`);
  return value;
}

export const vars: Record<string, string> = {};
const initialVars = { ...vars };
test.beforeEach(() => {
  for (const name in vars) delete vars[name];
  Object.assign(vars, initialVars);
});

export function variable(name: string) {
  const value = vars[name] ?? process.env[name];
  if (value === undefined) throw new Error(`The variable ${name} has no value.`);
  return value;
}

/** Leaving the page while a sign-in is on its way would cancel it. */
export async function untilAnswered(page: Page, act: () => Promise<void>) {
  const open = new Set<Request>();
  let lastEvent = 0;
  const end = (request: Request) => open.delete(request) && (lastEvent = Date.now());
  page.on('request', (request) => open.add(request));
  page.on('response', (response) => end(response.request()));
  page.on('requestfailed', end);
  await act();
  const start = Date.now();
  const isBusy = () => open.size > 0 || Date.now() - Math.max(lastEvent, start) < 250;
  while (isBusy() && Date.now() - start < 4000) await page.waitForTimeout(50);
}

export function containing(text: string) {
  return new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
}

export function glob(pattern: string) {
  const source = pattern.replace(/\[(!?)(\][^\]]*|[^\]]+)\]|[^]/gu, (one, not, members) => {
    if (members) return `[${not && '^'}${members.replace(/[\\^[\]]/g, '\\$&')}]`;
    return one === '*' ? '.*' : one === '?' ? '.' : containing(one).source;
  });
  return new RegExp(`^${source}$`, 'su');
}

export function inRegex(text: string) {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('-', '\\x2d');
}

export function inGlob(text: string) {
  return text.replace(/[*?[]/g, '[$&]');
}

export function inCssName(text: string) {
  return text.replace(/[^\w\P{ASCII}-]/gu, '\\$&');
}

export function inCssString(text: string) {
  return text.replace(/["'\\]/g, '\\$&').replaceAll('\n', '\\a ');
}

export function inJsonString(text: string) {
  return JSON.stringify(text).slice(1, -1);
}

/** What is percent-encoded already stays so. */
export function inQuery(text: string) {
  return text.replace(/[&#+]|%(?![\da-f]{2})/gi, encodeURIComponent);
}

/** The whole of a name, whatever icon stands beside it. Capitals may come from a style sheet. */
export function named(name: string) {
  const words = name
    .trim()
    .split(/\s+/)
    .map((word) => containing(word).source);
  const margin = '[\\s\\ue000-\\uf8ff]*';
  return new RegExp(
    `^${margin}${words.join(margin)}${margin}$`,
    name === name.toUpperCase() ? 'i' : '',
  );
}

export function field(scope: Page | Locator, name: string | RegExp) {
  const exactly = { exact: true };
  return scope
    .getByLabel(name, exactly)
    .or(scope.getByPlaceholder(name, exactly))
    .filter({ visible: true });
}

/** A control of that name or, where there is none, such a text. */
export function labelled(scope: Page | Locator, label: string | RegExp) {
  const name = typeof label === 'string' ? named(label) : label;
  const roles = [
    'button',
    'link',
    'tab',
    'menuitem',
    'option',
    'checkbox',
    'radio',
    'switch',
  ] as const;
  const controlsIn = (root: Page | Locator) =>
    roles.reduce((all, role) => all.or(root.getByRole(role, { name })), field(root, label));
  const area = 'page' in scope ? scope : scope.locator(':scope');
  const rest = area.filter({ hasNot: controlsIn(area.page()) });
  const itself = rest.and(area.page().getByText(name));
  const texts = rest
    .getByText(name)
    .or(rest.getByAltText(name))
    .or(rest.getByTitle(name))
    .or(itself);
  return controlsIn(area).or(texts.filter({ visible: true }));
}

/** Those matches that share the deepest ancestor with the anchor. */
export function near(matches: Locator, anchor: Locator) {
  return anchor
    .locator('xpath=ancestor-or-self::*')
    .filter({ has: matches })
    .last()
    .locator(matches);
}

/** The selector `holds="text"` finds a field by its value. */
export const holds = () => ({
  queryAll: (root: Element, json: string) =>
    [...root.querySelectorAll<HTMLInputElement>('*')].filter(
      (node) => (node.isContentEditable ? node.innerText : node.value) === JSON.parse(json),
    ),
});
// Another file may have registered it in this worker.
test.beforeAll(() => selectors.register('holds', holds).catch(() => {}));

export async function textOf(element: Locator) {
  return (await element.innerText()).replace(/\s+/g, ' ').trim();
}

export function labelOf(element: Locator) {
  return element.evaluate((node: HTMLInputElement) => {
    const ids = node.getAttribute('aria-labelledby')?.split(/\s+/);
    const names = [
      node.getAttribute('aria-label'),
      ids?.map((id) => node.ownerDocument.getElementById(id)?.innerText).join(' '),
      [...(node.labels ?? [])].map((label) => label.innerText).join(' '),
      node.innerText,
      /^(button|submit|reset)$/.test(node.type) ? node.value : '',
      ...['alt', 'title', 'placeholder'].map((name) => node.getAttribute(name)),
    ];
    return (names.find((name) => name?.trim()) ?? '').replace(/\s+/g, ' ').trim();
  });
}

export async function idOf(element: Locator, attribute: string) {
  await expect(element).toHaveAttribute(attribute);
  return (await element.getAttribute(attribute)) ?? '';
}

/** An icon font's glyph counts as a name, and then hides the tooltip that people know a control by. */
export function control(scope: Page | Locator, role: 'button' | 'link', name: string | RegExp) {
  const whole = typeof name === 'string' ? named(name) : name;
  const icons = scope.getByRole(role, { name: /^[\s\ue000-\uf8ff]*$/ });
  const tooltip = icons.page().getByTitle(whole);
  return scope
    .getByRole(role, { name: whole })
    .or(icons.and(tooltip))
    .or(icons.filter({ has: tooltip }));
}

/** A `name`: in any case, and whatever marks or shortcut follow it. */
export function called(
  scope: Page | Locator,
  name: string,
  role?: Parameters<Page['getByRole']>[0] | 'field',
) {
  const words = named(name.replace(/(?<=[^\s:*.…])[\s:*.…]+$/, '')).source.slice(0, -1);
  const whole = new RegExp(`${words}[\\s:*.…]*(\\(?(Ctrl|Cmd|Alt|Shift)\\s?[-+].*)?$`, 'i');
  if (!role) return labelled(scope, whole);
  if (role === 'field') return field(scope, whole);
  const page = 'page' in scope ? scope.page() : scope;
  const all = scope.getByRole(role);
  const isControl = /^(button|link|menuitem.*|tab|option|checkbox|radio|switch|\w+box)$/.test(role);
  if (!isControl)
    return scope
      .getByRole(role, { name: whole })
      .or(all.filter({ hasText: whole }))
      .or(all.and(page.getByTitle(whole)));
  const byName =
    role === 'button' || role === 'link'
      ? control(scope, role, whole)
      : scope.getByRole(role, { name: whole });
  return role.endsWith('box') ? byName : byName.or(all.filter({ has: page.getByText(whole) }));
}

export async function idsOf(matches: Locator, attribute: string) {
  return Promise.all((await matches.all()).map((one) => idOf(one, attribute)));
}

export function holdsNow(check: () => Promise<void>) {
  return check().then(
    () => true,
    () => false,
  );
}

export function emulated(name: string) {
  const { viewport, userAgent, deviceScaleFactor, isMobile, hasTouch } = devices[name]!;
  return { viewport, userAgent, deviceScaleFactor, isMobile, hasTouch };
}

/** A styled box is often hidden or covered, and its label takes the click. */
export async function setChecked(box: Locator, checked: boolean, limit?: Limit) {
  if ((await box.isChecked(limit)) === checked) return;
  // A panel that slides in covers the box for a moment.
  if (await box.isVisible()) await box.scrollIntoViewIfNeeded(limit);
  const isCovered = await box.evaluate((node: HTMLInputElement) => {
    node.scrollIntoView({ block: 'nearest' });
    const { x, y, width, height } = node.getBoundingClientRect();
    const top = (node.getRootNode() as Document).elementFromPoint(x + width / 2, y + height / 2);
    return top !== node && Boolean(node.labels?.[0]?.checkVisibility());
  });
  if (!isCovered) return box.setChecked(checked, limit);
  const label = await box.evaluateHandle((node: HTMLInputElement) => node.labels![0]!);
  // The middle of a label may be a link, as in "I agree to the terms".
  const hasLink = await label.evaluate((node) => Boolean(node.querySelector('a, button')));
  await label.click({ ...limit, ...(hasLink && { position: { x: 2, y: 8 } }) });
  await expect(box).toBeChecked({ checked, ...limit });
}

export async function fillOrSelect(element: Locator, value: string, limit?: Limit) {
  if (await element.evaluate((node) => node.matches('select'), null, limit))
    await element.selectOption({ value }, limit);
  else await element.fill(value, limit);
}

/** Gives a field the focus, with the caret after its text. */
export async function enter(element: Locator, limit?: Limit) {
  if (!(await element.evaluate((node) => node.matches(':focus'), null, limit)))
    await element.click(limit);
  const hasText = await element.evaluate((node: HTMLInputElement) =>
    Boolean(node.value || node.isContentEditable),
  );
  if (hasText)
    await element
      .page()
      .keyboard.press(process.platform === 'darwin' ? 'Meta+ArrowDown' : 'Control+End');
}

export async function upload(element: Locator, files: string[], limit?: Limit) {
  if ((await element.getAttribute('type', limit)) === 'file')
    return element.setInputFiles(files, limit);
  const [chooser] = await Promise.all([
    element.page().waitForEvent('filechooser', limit),
    element.click(limit),
  ]);
  await chooser.setFiles(files);
}

/** The furthest right and bottom edge of the page's content. */
export function extentOf(page: Page) {
  return page.evaluate(() => {
    const boxes = [...document.querySelectorAll('body *')].map((node) =>
      node.getBoundingClientRect(),
    );
    return boxes.reduce(
      (far, box) => ({ x: Math.max(far.x, box.right), y: Math.max(far.y, box.bottom) }),
      { x: 0, y: 0 },
    );
  });
}

export async function clickAt(page: Page, share: Point) {
  const extent = await extentOf(page);
  await page.mouse.click(share.x * extent.x, share.y * extent.y);
}

/** The middle of what is in view of it. */
export async function centreOf(element: Locator) {
  await element.scrollIntoViewIfNeeded();
  const [box, view] = [(await element.boundingBox())!, element.page().viewportSize()!];
  const middle = (start: number, size: number, most: number) =>
    (Math.max(start, 0) + Math.min(start + size, most)) / 2;
  return { x: middle(box.x, box.width, view.width), y: middle(box.y, box.height, view.height) };
}

export async function scrollUntil(
  element: Locator,
  way: Point & { most: number; within?: Locator },
) {
  const page = element.page();
  const { width, height } = page.viewportSize()!;
  const { x, y } = way.within ? await centreOf(way.within) : { x: width / 2, y: height / 2 };
  const isThere = () => holdsNow(() => expect(element).not.toHaveCount(0, { timeout: 300 }));
  for (let moves = 0; moves < way.most && !(await isThere()); moves++) {
    await page.mouse.move(x, y);
    await page.mouse.wheel(way.x * width * 0.6, way.y * height * 0.6);
  }
  await element.scrollIntoViewIfNeeded();
}

export async function swipe(element: Locator, share: Point) {
  const page = element.page();
  const [{ x, y }, extent] = [await centreOf(element), await extentOf(page)];
  await page.mouse.move(x, y);
  await page.mouse.wheel(-share.x * extent.x, -share.y * extent.y);
}

export async function dragBetween(page: Page, from: Point, to: Point) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 8 });
  await page.mouse.up();
}

export async function dragBy(element: Locator, share: Point) {
  const [from, extent] = [await centreOf(element), await extentOf(element.page())];
  await dragBetween(element.page(), from, {
    x: from.x + share.x * extent.x,
    y: from.y + share.y * extent.y,
  });
}

/** Unlike `dragTo`, it finds a goal that appears only once the drag has begun. */
export async function dragOnto(
  source: Locator,
  goal: Locator,
  how: { from?: Point; to?: Point; via?: Point[]; hold?: number; modifiers?: string[] } = {},
) {
  const { mouse, keyboard } = source.page();
  const pointIn = async (element: Locator, at?: Point) => {
    const [centre, box] = [await centreOf(element), (await element.boundingBox())!];
    return at ? { x: box.x + at.x, y: box.y + at.y } : centre;
  };
  const from = await pointIn(source, how.from);
  await source.hover({ position: how.from });
  for (const key of how.modifiers ?? []) await keyboard.down(key);
  const corner = await pointIn(source, { x: 0, y: 0 });
  // The drag may move the goal.
  const known = how.to && (await goal.isVisible()) ? await pointIn(goal, how.to) : undefined;
  await mouse.down();
  if (how.hold) await source.page().waitForTimeout(how.hold * 1000);
  for (const { x, y } of how.via ?? []) await mouse.move(corner.x + x, corner.y + y, { steps: 2 });
  if (!known) await mouse.move(from.x + 12, from.y, { steps: 4 });
  const to = known ?? (await pointIn(goal, how.to));
  await mouse.move(to.x, to.y, { steps: 8 });
  // A map glides on unless the pointer has rested.
  if (known) await source.page().waitForTimeout(200);
  await mouse.up();
  for (const key of how.modifiers ?? []) await keyboard.up(key);
}

export async function turnWheel(
  element: Locator,
  by: Point,
  how: { at?: Point; times?: number; modifiers?: string[] } = {},
) {
  const page = element.page();
  await element.hover({ position: how.at, force: true });
  for (const key of how.modifiers ?? []) await page.keyboard.down(key);
  for (let turn = 0; turn < (how.times ?? 1); turn++) {
    await page.mouse.wheel(by.x, by.y);
    // A map ignores the wheel while it zooms.
    await page.waitForTimeout(400);
  }
  for (const key of how.modifiers ?? []) await page.keyboard.up(key);
}

export async function selectText(
  field: Locator,
  wanted: { text?: string; index?: number; range?: number[] },
) {
  await field.focus();
  await field.evaluate((node, { text = '', index = 0, range }) => {
    const isField = node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement;
    const whole = isField ? node.value : node.textContent;
    let start = -1;
    for (let count = 0; !range && count <= index; count++)
      if ((start = whole.indexOf(text, start + 1)) < 0)
        throw new Error(`It does not hold ${text}.`);
    const [from = 0, to = 0] = range ?? [start, start + text.length];
    if (isField) return node.setSelectionRange(from, to);
    const placeOf = (offset: number): [Node, number] => {
      const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
      for (let part; (part = walker.nextNode() as Text | null); offset -= part.length)
        if (offset <= part.length) return [part, offset];
      return [node, node.childNodes.length];
    };
    getSelection()?.setBaseAndExtent(...placeOf(from), ...placeOf(to));
  }, wanted);
}

/** Chromium only. */
export async function twoFingers(element: Locator, { scale = 1, radians = 0 }) {
  const [{ x, y }, box] = [await centreOf(element), (await element.boundingBox())!];
  const session = await element.page().context().newCDPSession(element.page());
  const radius = (0.4 * Math.min(box.width, box.height)) / Math.max(scale, 1);
  const moves = Math.max(8, Math.ceil(Math.abs(radians) * 4));
  for (let move = 0; move <= moves; move++) {
    const [reach, angle] = [radius * (1 + ((scale - 1) * move) / moves), (radians * move) / moves];
    const touchPoints = [-reach, reach].map((side, id) => ({
      id,
      x: x + side * Math.cos(angle),
      y: y + side * Math.sin(angle),
    }));
    await session.send('Input.dispatchTouchEvent', {
      type: move ? 'touchMove' : 'touchStart',
      touchPoints,
    });
  }
  await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
}

export async function withDialog(
  page: Page,
  answer: Limit & { accept: boolean; text?: string; message?: RegExp },
  act: () => Promise<void>,
) {
  const handled = page.waitForEvent('dialog', { timeout: answer.timeout }).then(async (dialog) => {
    await (answer.accept ? dialog.accept(answer.text) : dialog.dismiss());
    expect(dialog.message()).toMatch(answer.message ?? '');
  });
  await Promise.all([handled, act()]);
}

/** Each tab that was switched to, in order. */
export const visited: Page[] = [];
test.beforeEach(() => void (visited.length = 0));

/** Runs in the current tab. If that closes meanwhile, it goes on in the one before. */
export async function inTab<Result>(
  first: Page,
  run: (page: Page) => Promise<Result>,
): Promise<Result> {
  const page = visited.findLast((tab) => !tab.isClosed()) ?? first;
  try {
    return await run(page);
  } catch (error) {
    if (page === first || !page.isClosed()) throw error;
    return inTab(first, run);
  }
}

export async function switchTab(
  page: Page,
  wanted: Limit & { url?: RegExp; title?: RegExp; index?: number },
) {
  await expect(async () => {
    const tabs = page.context().pages();
    const texts = await Promise.all(
      tabs.map(async (tab) => (wanted.title ? tab.title() : tab.url())),
    );
    const found = tabs.filter(
      (tab, at) => (wanted.url ?? wanted.title)?.test(texts[at]!) ?? tab === tabs.at(wanted.index!),
    );
    expect(found.length, `One tab of ${texts.join(', ')}`).toBe(1);
    visited.push(...found);
  }).toPass({ timeout: wanted.timeout ?? 5000 });
}

export async function screenChanged(page: Page, limit?: Limit) {
  const read = () => page.locator('body').ariaSnapshot();
  await expect.poll(read, limit).not.toBe(await read());
}

/** A screen that does not settle fails nothing. */
export async function settled(page: Page, limit?: Limit) {
  const reads: string[] = [];
  const isStill = async () =>
    reads.push(await page.locator('body').ariaSnapshot()) > 2 &&
    new Set(reads.slice(-3)).size === 1;
  await holdsNow(() => expect.poll(isStill, { intervals: [100], ...limit }).toBe(true));
}

/** An empty box over that part of the viewport, to mask it by. */
export async function region(page: Page, x: number, y: number, width: number, height: number) {
  const id = `region-${x}-${y}-${width}-${height}`;
  const style = `position: fixed; pointer-events: none; left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`;
  await page.evaluate(
    (html) => document.body.insertAdjacentHTML('beforeend', html),
    `<div data-id="${id}" style="${style}"></div>`,
  );
  return page.locator(`[data-id="${id}"]`);
}

export const crashes: string[] = [];
test.beforeEach(({ context }) => {
  crashes.length = 0;
  context.on('weberror', (fault) => crashes.push(fault.error().message));
  context.on('response', (response) => {
    if (response.request().isNavigationRequest() && response.status() >= 500)
      crashes.push(`Status ${response.status()}`);
  });
});

export async function crashesOf(page: Page) {
  return (await page.locator('body').ariaSnapshot()) ? crashes : ['The page is blank'];
}

export const downloads: Download[] = [];
test.beforeEach(({ page }) => {
  downloads.length = 0;
  const watch = (tab: Page) => tab.on('download', (download) => downloads.push(download));
  watch(page).context().on('page', watch);
});

export function downloaded(name: RegExp) {
  const files = downloads.filter((one) => name.test(one.suggestedFilename()));
  return Promise.all(files.map(async (one) => readFile(await one.path(), 'utf8')));
}

export interface Match {
  method?: string;
  url?: string;
  path?: string;
  urlMatches?: RegExp;
  pathMatches?: RegExp;
  bodyMatches?: RegExp;
  query?: Record<string, unknown>;
  body?: object;
  status?: number;
}

/** Maps fit as subsets, lists by position, and values by their spelling. */
export function fitsValue(wanted: unknown, seen: unknown): boolean {
  const spell = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));
  if (wanted === undefined || seen === undefined) return wanted === seen;
  if (wanted instanceof RegExp) return wanted.test(spell(seen));
  if (typeof seen === 'number') return Number(spell(wanted)) === seen;
  if (typeof wanted !== 'object' || wanted === null) return spell(wanted) === spell(seen);
  if (typeof seen !== 'object' || seen === null) return false;
  if (Array.isArray(wanted) && (!Array.isArray(seen) || seen.length !== wanted.length))
    return false;
  return Object.entries(wanted).every(([key, item]) =>
    fitsValue(item, (seen as Record<string, unknown>)[key]),
  );
}

export function fitsRequest(match: Match, request: Request) {
  const [url, sent] = [new URL(request.url()), request.postData() ?? undefined];
  const json = () => {
    try {
      return JSON.parse(sent ?? '');
    } catch {
      return undefined;
    }
  };
  const pairs = [
    [match.method?.toUpperCase(), request.method()],
    [match.url, url.href],
    [match.urlMatches, url.href],
    [match.path, url.pathname],
    [match.pathMatches, url.pathname],
    [match.bodyMatches, sent],
    [match.body, match.body && json()],
  ];
  const valuesOf = (name: string) =>
    url.searchParams.has(name) ? url.searchParams.getAll(name) : [undefined];
  return (
    pairs.every(([wanted, seen]) => wanted === undefined || fitsValue(wanted, seen)) &&
    Object.entries(match.query ?? {}).every(([name, wanted]) =>
      valuesOf(name).some((seen) => fitsValue(wanted, seen)),
    )
  );
}

export const exchanges: { request: Request; status: number }[] = [];
test.beforeEach(({ context }) => {
  exchanges.length = 0;
  context.on('response', (response) =>
    exchanges.push({ request: response.request(), status: response.status() }),
  );
});

export function answered(match: Match) {
  return exchanges.filter(
    ({ request, status }) => (match.status ?? status) === status && fitsRequest(match, request),
  );
}

export function cameInOrder(matches: Match[]) {
  let reached = -1;
  return matches.every((match) => {
    reached =
      answered(match)
        .map((one) => exchanges.indexOf(one))
        .find((at) => at > reached) ?? -1;
    return reached >= 0;
  });
}

export async function breachesOf(
  match: Match,
  validate: ((json: unknown) => unknown) & { errors?: unknown[] | null },
) {
  const response = await answered(match)[0]?.request.response();
  validate(await response?.json());
  return validate.errors ?? [];
}

export async function setMocks(
  page: Page,
  mocks: {
    match: Match;
    status?: number;
    headers?: Record<string, string>;
    body?: string;
    delayMs?: number;
  }[],
) {
  await page.context().unrouteAll();
  await page.context().route('**', async (route, request) => {
    const mock = mocks.find(({ match }) => fitsRequest(match, request));
    if (!mock) return route.fallback();
    await new Promise((resolve) => setTimeout(resolve, mock.delayMs));
    await route.fulfill({ status: mock.status, headers: mock.headers, body: mock.body });
  });
}

/** A request without the browser's cookies. With a timeout, it is repeated until the status comes. */
export async function send(
  url: string,
  { status, timeout, ...init }: RequestInit & Limit & { status?: number } = {},
) {
  let body = '';
  const attempt = async () => {
    const response = await fetch(new URL(url, appUrl.value), {
      ...init,
      method: init.method?.toUpperCase(),
    });
    body = await response.text();
    const seen = expect(response.status, `The status of ${url}`);
    if (status === undefined) seen.toBeLessThan(400);
    else seen.toBe(status);
  };
  await (timeout ? expect(attempt).toPass({ timeout }) : attempt());
  return body;
}

export const appUrl: { value?: string } = { value: undefined };
test.beforeEach(({ baseURL }) => void (appUrl.value = baseURL));

/** Gives text as it is, and other data as JSON. */
export async function runScript(page: Page, source: string, args: object = {}, isKept = false) {
  const script = await page.evaluateHandle<(args: unknown) => unknown>(source);
  const result = await script.evaluate(async (run, given) => {
    const value = await run(given);
    return typeof value === 'function' ? ((await (value as typeof run)(given)) as unknown) : value;
  }, args);
  if (isKept) expect(result ?? null, 'The result of the script').not.toBeNull();
  return typeof result === 'string' ? result : JSON.stringify(result);
}

/** Throws unless the program exits with 0. Gives what it printed. */
export async function runProgram(
  command: string,
  args: string[],
  { env, stdin, ...options }: Limit & { env?: object; stdin?: string; cwd?: string },
) {
  const all = { ...options, env: { ...process.env, ...env }, input: stdin };
  return execFileSync(command, args, { ...all, encoding: 'utf8' }).replace(/\r?\n$/, '');
}

export function jsonAt(json: string, path: string) {
  const value = (path.match(/[^.[\]]+/g) ?? []).reduce(
    (outer, key) => outer?.[key],
    JSON.parse(json),
  );
  if (value === undefined) throw new Error(`There is no ${path} in ${json}.`);
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export type Mailbox = {
  url: string;
  headers: Record<string, string>;
  messages: string;
  fields: Record<string, string>;
};

export async function readMail({ url, headers, messages, fields }: Mailbox) {
  const list: Record<string, string>[] = JSON.parse(
    jsonAt(await send(url, { headers, status: 200 }), messages),
  );
  return list.map((entry) => {
    const get = (name: string) => entry[fields[name] ?? name] ?? '';
    return {
      id: get('id') || JSON.stringify(entry),
      to: get('to'),
      subject: get('subject'),
      body: get('body'),
    };
  });
}

export const seenMail = new Set<string>();

export async function markMailSeen(mailbox: Mailbox) {
  for (const { id } of await readMail(mailbox)) seenMail.add(id);
}

export async function newMail(
  mailbox: Mailbox,
  wanted: Limit & { to?: string; subject?: string; subjectMatches?: RegExp; bodyMatches: RegExp },
) {
  const find = async () =>
    (await readMail(mailbox)).find(
      ({ id, to, subject }) =>
        !seenMail.has(id) &&
        (wanted.to ?? to) === to &&
        (wanted.subject ?? subject) === subject &&
        (wanted.subjectMatches?.test(subject) ?? true),
    );
  await expect.poll(find, { timeout: wanted.timeout, message: 'A new mail' }).toBeDefined();
  const { id, body } = (await find())!;
  seenMail.add(id);
  expect(body).toMatch(wanted.bodyMatches);
  const [all, group = all] = wanted.bodyMatches.exec(body)!;
  return group;
}

export function totp(base32: string) {
  const digits = [...base32.toUpperCase().replace(/[\s=]/g, '')].map((one) =>
    'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'.indexOf(one),
  );
  const bytes =
    digits
      .map((digit) => digit.toString(2).padStart(5, '0'))
      .join('')
      .match(/.{8}/g) ?? [];
  const counter = Buffer.alloc(8);
  counter.writeBigUInt64BE(BigInt(Math.floor(Date.now() / 30_000)));
  const hash = createHmac('sha1', Buffer.from(bytes.map((bits) => parseInt(bits, 2))))
    .update(counter)
    .digest();
  return String((hash.readUInt32BE(hash[19]! & 15) & 0x7fffffff) % 1e6).padStart(6, '0');
}

export function randomText(length: number, charset: 'alnum' | 'alpha' | 'numeric' | 'hex') {
  const [digits, small] = ['0123456789', 'abcdefghijklmnopqrstuvwxyz'];
  const alpha = small + small.toUpperCase();
  const characters = { alnum: alpha + digits, alpha, numeric: digits, hex: `${digits}abcdef` }[
    charset
  ];
  return Array.from({ length }, () => characters[randomInt(characters.length)]).join('');
}
