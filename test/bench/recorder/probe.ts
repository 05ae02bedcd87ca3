// Runs in the page. It only answers: it has no timer, sends nothing by itself and changes no DOM.

function* elementsOf(root) {
  for (const element of root.querySelectorAll('*')) {
    yield element;
    if (element.shadowRoot) yield* elementsOf(element.shadowRoot);
  }
}

function matches({ css, text }) {
  const reads = (element) => element.textContent.replace(/\s+/g, ' ').trim() === text;
  return [...elementsOf(document.body)].filter(
    (element) =>
      (!css || element.matches(css)) &&
      (text === undefined || (reads(element) && (css || ![...element.children].some(reads)))) &&
      element.checkVisibility({ visibilityProperty: true }),
  );
}

function boxOfWord(element, word) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const start = walker.currentNode.data.replaceAll('\u00a0', ' ').indexOf(word);
    if (start < 0) continue;
    const range = new Range();
    range.setStart(walker.currentNode, start);
    range.setEnd(walker.currentNode, start + word.length);
    return range.getBoundingClientRect();
  }
}

const unclippedPartOf = (element) =>
  new Promise((resolve) =>
    new IntersectionObserver(([entry], observer) => {
      observer.disconnect();
      resolve(entry.intersectionRect);
    }).observe(element),
  );

const isMoving = (animation) =>
  animation.playState === 'running' && animation.effect.getComputedTiming().endTime < 1000;

/** The point, or null while it is not there, is scrolled out of sight or may still move. */
async function place({ word, nth = 0, at = [0.5, 0.5], by = [0, 0], ...wanted }) {
  if (document.getAnimations().some(isMoving)) return null;
  const seen = await Promise.all(
    matches(wanted).map(async (element) => {
      const part = await unclippedPartOf(element);
      const box = word ? boxOfWord(element, word) : element.getBoundingClientRect();
      if (!box?.width || !box.height) return [];
      const [x, y] = [box.x + box.width * at[0], box.y + box.height * at[1]];
      const isInSight =
        x >= part.left - 1 && x <= part.right + 1 && y >= part.top - 1 && y <= part.bottom + 1;
      return isInSight ? [{ x: x + by[0], y: y + by[1] }] : [];
    }),
  );
  return seen.flat()[nth] ?? null;
}

export async function start(mount) {
  const state = await mount(document.querySelector('main > div'));
  const answers = { place, state, width: () => innerWidth };
  const socket = new WebSocket(`ws://${location.host}${location.pathname}`);
  socket.onmessage = async ({ data }) => {
    const { id, question, argument } = JSON.parse(data);
    try {
      socket.send(JSON.stringify({ id, answer: await answers[question](argument) }));
    } catch (error) {
      socket.send(JSON.stringify({ id, error: String(error) }));
    }
  };
}
