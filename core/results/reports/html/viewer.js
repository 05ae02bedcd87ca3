// Runs in report.html, which holds it as text: it imports nothing, and only moves what is there.

/**
 * @param {string} selector
 * @param {ParentNode | null | undefined} within
 */
const all = (selector, within = document) =>
  /** @type {HTMLElement[]} */ ([...(within?.querySelectorAll(selector) ?? [])]);

/**
 * @param {string} selector
 * @param {ParentNode | null | undefined} within
 */
const one = (selector, within = document) =>
  /** @type {HTMLElement | null} */ (within?.querySelector(selector) ?? null);

/**
 * @param {EventTarget | null | undefined} start
 * @param {string} selector
 */
const above = (start, selector) =>
  start instanceof Element ? /** @type {HTMLElement | null} */ (start.closest(selector)) : null;

const main = /** @type {HTMLElement} */ (one('main'));
const search = /** @type {HTMLInputElement} */ (one('nav input'));
const lightbox = /** @type {HTMLDialogElement} */ (one('dialog'));
const rows = all('.rows a');

/** Each scenario's markup, by its position in the list. */
const views = new Map(all('[id^=view-]').map((view) => [Number(view.id.slice(5)), view.innerHTML]));
Object.assign(window, { reinsScenario: views.set.bind(views) });

/** @type {HTMLElement | undefined} */
let currentRow;

/** @param {HTMLElement} row */
async function showScenario(row) {
  if (row === currentRow) return;
  currentRow?.removeAttribute('aria-current');
  currentRow = row;
  row.ariaCurrent = 'true';
  row.scrollIntoView({ block: 'nearest' });
  const position = Number(row.dataset.position);
  if (!views.has(position)) {
    const script = Object.assign(document.createElement('script'), { src: row.dataset.script });
    await new Promise((done) => {
      script.onload = script.onerror = done;
      document.head.append(script);
    });
    if (row !== currentRow) return;
  }
  const view = views.get(position);
  if (view) main.innerHTML = view;
  else main.textContent = `${row.dataset.script} is missing. Keep the run's folder together.`;
  main.scrollTop = 0;
  for (const step of all('.step[aria-current=true]', main)) selectStep(step);
}

function showAddressed() {
  const row = rows.find((link) => link.getAttribute('href') === location.hash) ?? rows[0];
  if (row) void showScenario(row);
}

function filterRows() {
  const status = one('[data-filter][aria-pressed=true]')?.dataset.filter;
  const words = search.value.toLowerCase().split(/\s+/);
  for (const row of rows) {
    const text = row.textContent.toLowerCase();
    row.hidden =
      (status !== 'all' && row.dataset.kind !== status) ||
      !words.every((word) => text.includes(word));
  }
  one('#no-match')?.toggleAttribute(
    'hidden',
    rows.some((row) => !row.hidden),
  );
}

/**
 * @param {HTMLElement | null} switcher
 * @param {string | undefined} name
 */
function showPane(switcher, name) {
  if (!switcher) return;
  switcher.dataset.shown = name;
  for (const button of all(':scope > .choices > button', switcher))
    button.ariaPressed = String(button.dataset.show === name);
  for (const pane of all(':scope > [data-pane]', switcher))
    pane.hidden = pane.dataset.pane !== name;
}

/** @param {HTMLElement} step */
function selectStep(step) {
  const attempt = above(step, '.attempt');
  const { moment, seek } = step.dataset;
  for (const other of all('button.step', attempt))
    other.ariaCurrent = String(other.dataset.moment === moment);
  for (const panel of all('[data-panel]', attempt)) panel.hidden = panel.dataset.panel !== moment;
  drawTree(one('[data-panel]:not([hidden]) .tree:empty', attempt));
  const video = attempt?.querySelector('video');
  if (video && seek) video.currentTime = Math.max(0, Number(seek));
}

/** @param {HTMLElement | null} tree */
function drawTree(tree) {
  if (!tree) return;
  const data = all('script', above(tree, '.attempt')).find(
    (script) => script.dataset.name === tree.dataset.tree,
  );
  /** @type {import('./evidence.ts').TreeRow[]} */
  const entries = JSON.parse(data?.textContent ?? '[]');
  for (const [depth, text, ...frame] of entries) {
    const entry = Object.assign(document.createElement('div'), { textContent: text });
    entry.style.paddingLeft = `${10 + depth * 12}px`;
    entry.dataset.frame = frame.join();
    tree.append(entry);
  }
}

/** @param {HTMLElement | null} entry Of a tree, or none to clear the outline. */
function outlineElement(entry) {
  for (const drawn of all('.hovered[width]', main)) drawn.removeAttribute('width');
  const sides = entry && one('.sides', above(entry, '[data-panel]'));
  if (!sides) return;
  // The tree is of the same moment as the picture after the step.
  showPane(sides, 'after');
  const frame = entry.dataset.frame?.split(',') ?? [];
  const outline = one('[data-pane=after] .hovered', sides);
  ['x', 'y', 'width', 'height'].forEach((name, at) => outline?.setAttribute(name, frame[at] ?? ''));
}

/** @param {HTMLElement} line */
function openRequest(line) {
  const tabs = above(line, '.tabs');
  showPane(tabs, 'requests');
  const exchange = all('.exchange', tabs)[Number(line.dataset.request)];
  exchange?.setAttribute('open', '');
  one('summary', exchange)?.focus();
}

/** @type {HTMLElement | undefined} */
let enlarged;

/** @param {HTMLElement} screen */
function enlarge(screen) {
  enlarged = screen;
  const attempt = above(screen, '.attempt');
  const step = one(`[data-moment="${above(screen, '[data-panel]')?.dataset.panel}"]`, attempt);
  showPane(above(attempt, '.attempts'), above(attempt, '[data-pane]')?.dataset.pane);
  showPane(above(screen, '.sides'), above(screen, '[data-pane]')?.dataset.pane);
  if (step) selectStep(step);
  const caption = document.createElement('p');
  caption.textContent = `${one('b', currentRow)?.textContent} · ${screen.querySelector('img')?.alt}`;
  const copy = Object.assign(document.createElement('div'), { className: 'screen' });
  copy.append(...screen.cloneNode(true).childNodes);
  lightbox.replaceChildren(caption, copy);
  if (!lightbox.open) lightbox.showModal();
}

/** @param {1 | -1} direction */
async function enlargeNeighbour(direction) {
  const screens = all('a.screen', main);
  const start = currentRow;
  if (!enlarged?.isConnected || !start) return;
  const at = screens.indexOf(enlarged);
  const neighbour = screens[at + direction];
  if (neighbour) return enlarge(neighbour);
  for (let next = rows.indexOf(start) + direction; rows[next]; next += direction) {
    const row = /** @type {HTMLElement} */ (rows[next]);
    await showScenario(row);
    const first = all('a.screen', main).at(direction === 1 ? 0 : -1);
    if (!first) continue;
    location.replace(row.getAttribute('href') ?? '');
    return enlarge(first);
  }
  await showScenario(start);
  const same = all('a.screen', main)[at];
  if (same) enlarge(same);
}

/** @type {Record<string, (element: HTMLElement) => void>} */
const CLICKS = {
  '[data-show]': (button) => showPane(above(button, '.switcher'), button.dataset.show),
  '[data-moment]': selectStep,
  '[data-request]': openRequest,
  'a.screen': enlarge,
  dialog: () => lightbox.close(),
  '[data-filter]'(button) {
    for (const other of all('[data-filter]')) other.ariaPressed = String(other === button);
    filterRows();
  },
};

document.addEventListener('click', (event) => {
  if (event.ctrlKey || event.metaKey) return;
  for (const [selector, act] of Object.entries(CLICKS)) {
    const element = above(event.target, selector);
    if (!element) continue;
    event.preventDefault();
    act(element);
  }
});

document.addEventListener('keydown', (event) => {
  const direction = /Right|Down/.test(event.key) ? 1 : -1;
  if (!event.key.startsWith('Arrow')) return;
  if (lightbox.open) {
    if (/Left|Right/.test(event.key)) void enlargeNeighbour(direction);
    return;
  }
  const item = above(event.target, 'button.step, .rows a');
  if (!item || /Left|Right/.test(event.key)) return;
  event.preventDefault();
  const items = all('button.step, a', above(item, '.steps, .rows')).filter((other) =>
    other.checkVisibility(),
  );
  const next = items[items.indexOf(item) + direction];
  next?.focus();
  next?.click();
});

document.addEventListener('input', ({ target }) => {
  if (target === search) filterRows();
  else if (target instanceof HTMLInputElement)
    above(target, '.modes')?.style.setProperty('--share', `${target.value}%`);
});

main.addEventListener('mouseover', ({ target }) => outlineElement(above(target, '[data-frame]')));

// Media events do not bubble, so they are caught on their way down.
main.addEventListener(
  'timeupdate',
  ({ target }) => {
    if (!(target instanceof HTMLVideoElement)) return;
    for (const touch of all('[data-from]', target.parentElement)) {
      const { from, until } = touch.dataset;
      // A seek lands on a microsecond, which may be just short of the step's start.
      const isNow =
        Number(from) - 0.001 <= target.currentTime && target.currentTime <= Number(until);
      touch.setAttribute('display', isNow ? 'inline' : 'none');
    }
  },
  { capture: true },
);

addEventListener('hashchange', showAddressed);
showAddressed();
