// Each edit takes a node and the round's `{ random, names }`, and says whether it could be made.
import { CONTROLS, isShown, NUMBER, ownTexts } from './marks.ts';
import { classesOf } from './renaming.ts';
import { OTHER_WORDS, renamed, reworded, slugOf } from './words.ts';

const NAMING_ATTRIBUTES = ['aria-label', 'placeholder', 'title', 'alt'];
const UNIT_TEXT_LENGTH = 200;

const selfAndBelow = (node) => [node, ...node.querySelectorAll('*')];
const controlsIn = (node) =>
  selfAndBelow(node).filter((one) => one.matches(CONTROLS) && isShown(one));
const shownSiblings = (node) =>
  [...node.parentElement.children].filter((one) => one !== node && isShown(one));

/** What a developer would move or delete with the node: its list item, its field group, or itself. */
function unitOf(node) {
  const mayGrow = (unit) =>
    unit.parentElement !== document.body &&
    !unit.matches('td, th, li') &&
    controlsIn(unit.parentElement).length === controlsIn(node).length &&
    unit.parentElement.innerText?.length <= UNIT_TEXT_LENGTH &&
    !shownSiblings(unit).some(
      (other) => other.localName === unit.localName && other.className === unit.className,
    );
  let unit = node;
  while (mayGrow(unit)) unit = unit.parentElement;
  return unit;
}

/** A cell goes nowhere without its row. */
function blockOf(node) {
  const unit = unitOf(node);
  return unit.matches('td, th') ? unit.parentElement : unit;
}

function copyOf(node) {
  const copy = node.cloneNode(true);
  for (const one of selfAndBelow(copy)) {
    one.removeAttribute(NUMBER);
    for (const name of ['id', 'for'].filter((it) => one.hasAttribute(it)))
      one.setAttribute(name, `${one.getAttribute(name)}-2`);
  }
  return copy;
}

function longestText(node) {
  const sources = [node, ...(node.labels ?? [])].filter((one) => !one.matches('select, textarea'));
  const texts = sources.flatMap(selfAndBelow).filter(isShown).flatMap(ownTexts);
  return texts.sort((a, b) => b.data.trim().length - a.data.trim().length)[0];
}

function rewrite(node, change) {
  const names = [
    ...NAMING_ATTRIBUTES,
    ...(node.matches('[type=submit], [type=button]') ? ['value'] : []),
  ];
  const holders = [longestText(node), ...names.map((name) => node.getAttributeNode(name))].filter(
    (one) => one?.nodeValue.trim(),
  );
  // Words that stood in two places change alike in both.
  for (const [old, same] of Map.groupBy(holders, ({ nodeValue }) => nodeValue.trim())) {
    const words = change(old);
    for (const holder of same) holder.nodeValue = holder.nodeValue.replace(old, () => words);
  }
  return holders.length > 0;
}

export function reword(node, { random }) {
  return rewrite(node, (text) => reworded(text, random));
}

export function rename(node, { random, names }) {
  const attributes = ['data-testid', ...(random.chance(0.5) ? ['name'] : [])].filter((name) =>
    node.getAttribute(name),
  );
  for (const name of attributes) node.setAttribute(name, renamed(node.getAttribute(name), random));
  const href = node.getAttribute('href');
  if (href && !/^(#|javascript:)/.test(href) && random.chance(0.3))
    node.setAttribute('href', `/app/${slugOf(href.split('/').at(-1).replace('.html', ''))}`);
  const own = [...(node.id ? [`#${node.id}`] : []), ...classesOf(node)];
  for (const name of own) names.add(name);
  return attributes.length + own.length > 0;
}

export function wrap(node, { random }) {
  const wrapper = document.createElement(
    getComputedStyle(node).display.startsWith('inline') ? 'span' : 'div',
  );
  wrapper.className = random.pick(['wrapper-box', 'tooltip-host', 'slot', 'stack']);
  if (node.matches('td, th, li')) {
    wrapper.append(...node.childNodes);
    node.append(wrapper);
  } else {
    if (random.chance(0.3)) wrapper.role = 'group';
    node.replaceWith(wrapper);
    wrapper.append(node);
  }
  return node instanceof HTMLElement;
}

/** With an equal sibling, nobody could say which of the two had moved or gone. */
function differsFromSiblings(block) {
  const lookOf = (root) =>
    root.textContent.replace(/\s+/g, '') +
    selfAndBelow(root).map((one) =>
      ['class', ...NAMING_ATTRIBUTES].map((name) => one.getAttribute(name)),
    );
  return !shownSiblings(block).map(lookOf).includes(lookOf(block));
}

export function reorder(node, { random }) {
  const block = blockOf(node);
  const other = random.pick(shownSiblings(block));
  if (!other || !differsFromSiblings(block)) return false;
  const follows = block.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING;
  other[follows ? 'after' : 'before'](block);
  return true;
}

/** Another container that holds things of the block's sort. */
function placeElsewhere(block, random) {
  const homes = [
    ...document.body.querySelectorAll(
      block.matches('li, tr') ? block.localName : `${block.localName}, p, button`,
    ),
  ];
  return random.pick(
    homes.filter(
      (other) =>
        isShown(other) &&
        other.parentElement !== block.parentElement &&
        !block.contains(other) &&
        !other.contains(block) &&
        !other.parentElement.closest(`${CONTROLS}, svg`) &&
        (block.matches('tr') || !other.closest('table')),
    ),
  );
}

const textsOf = (nodes) => nodes.map((one) => one.textContent.replace(/\s+/g, ''));

/** Out of its context, one of several equal blocks could not be told from the others by anyone. */
function isOneOfAKind(block) {
  const [own] = textsOf([block]);
  const peers = [...document.body.querySelectorAll(block.localName)].filter(
    (one) => isShown(one) && !one.contains(block) && !block.contains(one),
  );
  return !textsOf(peers).includes(own);
}

export function move(node, { random }) {
  const block = blockOf(node);
  const place = isOneOfAKind(block) && placeElsewhere(block, random);
  if (place) place.after(block);
  return Boolean(place);
}

/** A copy elsewhere on the page, or in a table a new row that differs in all but the node. */
export function addTwin(node, round) {
  const row = node.closest('tbody > tr');
  if (row && row.cells.length > 1) {
    const copy = copyOf(row);
    const others = [...copy.cells].filter(
      (_, at) => !row.cells[at].contains(node) && row.cells[at].innerText.trim(),
    );
    for (const text of others.flatMap(selfAndBelow).flatMap(ownTexts))
      text.data = /\p{L}/u.test(text.data)
        ? round.random.pick(OTHER_WORDS)
        : reworded(text.data, round.random);
    if (others.length > 0) row[round.random.pick(['before', 'after'])](copy);
    return others.length > 0;
  }
  const block = blockOf(node);
  const place = placeElsewhere(block, round.random);
  place?.after(copyOf(block));
  return Boolean(place);
}

/** A new feature beside the node, built like it. */
export function addSibling(node, { random }) {
  const block = blockOf(node);
  if (block.matches('tr') || controlsIn(block).length > 1 || !longestText(block)) return false;
  const copy = copyOf(block);
  block[random.pick(['before', 'after'])](copy);
  const words = random.pick(OTHER_WORDS);
  for (const one of selfAndBelow(copy)) {
    rewrite(one, () => words);
    for (const name of ['data-testid', 'name', 'id', 'for', 'href'])
      if (one.getAttribute(name)?.length > 1) one.setAttribute(name, slugOf(words));
  }
  return true;
}

/** Only where a sibling holds a look-alike, which then stays or slides into the gap. */
export function remove(node, { random }) {
  const hasLookAlike = (block) =>
    shownSiblings(block).some(
      (other) =>
        other.localName === block.localName &&
        selfAndBelow(other).some((one) => one.localName === node.localName && isShown(one)),
    );
  const row = node.closest('tbody > tr');
  const block = (row && random.chance(0.7) ? [row] : [blockOf(node), node]).find(
    (one) => !one.matches('td, th') && hasLookAlike(one) && differsFromSiblings(one),
  );
  block?.remove();
  return Boolean(block);
}
