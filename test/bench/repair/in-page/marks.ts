// Truth is kept in attributes that neither Reins's snapshot nor Playwright's generator reads.
export const NUMBER = 'bench-node';
export const TRUTH = 'bench-truth';
export const CONTROLS = 'a, button, input, select, textarea, [role=button], [contenteditable=true]';

let pristine;

export const numbered = (number) => document.querySelector(`[${NUMBER}="${number}"]`);
export const isShown = (node) => node.checkVisibility({ visibilityProperty: true });
export const ownTexts = (node) =>
  [...node.childNodes].filter((child) => child instanceof Text && child.data.trim());

/** Swaps the body for a numbered copy, which the app's scripts neither listen to nor redraw. */
export async function freeze() {
  await document.fonts.ready;
  const lastTimer = setTimeout(() => {});
  for (let timer = 0; timer <= lastTimer; timer++) clearTimeout(timer);
  document.head.append(
    Object.assign(document.createElement('style'), {
      textContent:
        '*, ::before, ::after { animation: none !important; transition: none !important }',
    }),
  );
  document.body.querySelectorAll('*').forEach((node, number) => node.setAttribute(NUMBER, number));
  keepAsPristine();
  await restore();
}

export function keepAsPristine() {
  pristine = document.body.cloneNode(true);
}

export async function restore() {
  document.body.replaceWith(pristine.cloneNode(true));
  await Promise.allSettled([...document.images].map((image) => image.decode()));
}

function onlyAt(path) {
  const nodes = document.querySelectorAll(path);
  if (nodes.length !== 1)
    throw new Error(`The label ${path} fits ${nodes.length} elements of ${location.pathname}.`);
  return nodes[0];
}

export const numberAt = (path) => onlyAt(path).getAttribute(NUMBER);

function onlyChildOf(node) {
  const children = [...node.children].filter(isShown);
  return children.length === 1 && ownTexts(node).length === 0 ? children[0] : undefined;
}

/** The node, the wrappers that hold nothing else, its only content, and all inside a link or button. */
function equivalentsOf(node) {
  const same = [node];
  for (
    let at = node;
    onlyChildOf(at.parentElement) === at && at.parentElement !== document.body;
    at = at.parentElement
  )
    same.push(at.parentElement);
  for (let at = onlyChildOf(node); at; at = onlyChildOf(at)) same.push(at);
  return [
    ...same,
    ...same
      .filter((one) => one.matches('a, button'))
      .flatMap((one) => [...one.querySelectorAll('*')]),
  ];
}

function mark(node, key) {
  for (const same of equivalentsOf(node))
    same.setAttribute(TRUTH, `${same.getAttribute(TRUTH) ?? ''} ${key}`);
}

/** Marks what has become of a numbered node, and says whether it is still there. */
export function markTruth(number) {
  const node = numbered(number);
  if (node) mark(node, number);
  return node !== null;
}

export function markTruthAt(path, number) {
  mark(onlyAt(path), number);
}
