import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { until } from './server.ts';

const PAUSE_MS = 150;
const KEY_MS = 35;

/**
 * Plays scripts with the mouse and keys of `surface.page`. `surface.mapping` takes points of the
 * app to that window, and `surface.chooseFile` answers the file chooser that an action opens.
 */
export function personAt(surface, probe, folder) {
  const { page, mapping, caughtUp } = surface;
  const { mouse, keyboard } = page;
  const look = (place) => probe.ask('place', typeof place === 'string' ? { css: place } : place);
  let pointer = { x: 1000, y: 20 };

  /** A person sees what an input did before making the next. */
  async function pause(time = PAUSE_MS) {
    await delay(time);
    await caughtUp();
  }

  async function find(place) {
    let last;
    return until(JSON.stringify(place), async () => {
      const [before, now] = [last, (last = await look(place))];
      return isDeepStrictEqual(before, now) && now;
    });
  }

  async function moveTo(point, steps) {
    const [from, toWindow] = [pointer, await mapping()];
    for (let step = 1; step <= steps; step++) {
      const along = (axis) => from[axis] + ((point[axis] - from[axis]) * step) / steps;
      const { x, y } = toWindow({ x: along('x'), y: along('y') });
      await mouse.move(x, y);
    }
    pointer = point;
  }

  async function reach(place) {
    await moveTo(await find(place), 4);
    await delay(PAUSE_MS);
  }

  async function fileOf(name, content) {
    await writeFile(join(folder, name), content);
    return join(folder, name);
  }

  const actions = {
    sees: find,
    async hover(place) {
      await reach(place);
      await delay(2 * PAUSE_MS);
    },
    async click(place, { button = 'left', count = 1, holding } = {}) {
      await reach(place);
      if (holding) await keyboard.down(holding);
      for (let clickCount = 1; clickCount <= count; clickCount++) {
        await mouse.down({ button, clickCount });
        await delay(KEY_MS);
        await mouse.up({ button, clickCount });
      }
      if (holding) await keyboard.up(holding);
    },
    async drag(from, ...through) {
      const points = await Promise.all(through.map(find));
      await reach(from);
      await mouse.down();
      await pause();
      for (const point of points) {
        await moveTo(point, Math.max(3, Math.ceil(14 / points.length)));
        await delay(PAUSE_MS / 2);
      }
      // A hand that has stopped leaves no inertia.
      await delay(2 * PAUSE_MS);
      await mouse.up();
    },
    async wheel(place, down, { across = 0, until: wanted } = {}) {
      await reach(place);
      for (let turn = 0; turn < 40; turn++) {
        await mouse.wheel(across, down);
        await pause(2 * PAUSE_MS);
        if (!wanted || (await look(wanted))) return;
      }
      throw new Error(`The wheel never brought ${JSON.stringify(wanted)}.`);
    },
    type: (text) => keyboard.type(text, { delay: KEY_MS }),
    async press(...chords) {
      for (const chord of chords) await keyboard.press(chord, { delay: 2 * KEY_MS });
    },
    async upload(place, name, content) {
      await surface.chooseFile(() => actions.click(place), await fileOf(name, content));
    },
    async dropFile(place, name, content) {
      const point = (await mapping())(await find(place));
      const data = { items: [], files: [await fileOf(name, content)], dragOperationsMask: 1 };
      const session = await page.context().newCDPSession(page);
      for (const type of ['dragEnter', 'dragOver', 'drop'])
        await session.send('Input.dispatchDragEvent', { type, ...point, data });
      await session.detach();
    },
  };

  const withPause = ([name, action]) => [name, (...given) => action(...given).then(() => pause())];
  return Object.fromEntries(Object.entries(actions).map(withPause));
}
