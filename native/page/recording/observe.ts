// Reports a person's input in a real window, each with the document as it was just before. It only
// listens, and only to events that the browser vouches for.
import type { Point } from '../../../core/language/element/element.ts';
import {
  type KeyMeaning,
  meaningOfKey,
  modifiersOf,
} from '../../../core/language/element/key-events.ts';
import { focusedNode } from '../dom.ts';
import { dropAt, grabAt } from './drag.ts';
import { pickAt, type Pointed, pointedAt } from './pick.ts';
import { refOf } from '../refs.ts';
import { inputKindOf } from '../roles.ts';
import { type FrameSnapshot, snapshotDocument } from '../snapshot.ts';

const BUTTONS = ['left', 'middle', 'right'] as const;
const DOUBLE_CLICK = { ms: 500, px: 5 };
/** A hover has taken effect by the time of its event, so what came before it is read ahead. */
const OUTLINE_REFRESH_MS = 150;
const HOVERS_KEPT = 30;

type PageInput =
  | KeyMeaning
  | { kind: 'insert' | 'compose'; text: string }
  | {
      kind: 'pointer';
      phase: 'move' | 'down' | 'up';
      point: Point;
      button?: (typeof BUTTONS)[number];
      clicks?: number;
      modifiers?: ReturnType<typeof modifiersOf>;
      time?: number;
      way?: Point[];
    }
  | { kind: 'wheel'; point: Point; by: Point }
  | { kind: 'choose'; ref: string; positions: number[] }
  | { kind: 'setValue'; ref: string; value: string };

export interface PageObservation {
  input: PageInput;
  outline: FrameSnapshot;
  /** A move has none, and nor has a wheel that only follows another. */
  whole?: FrameSnapshot;
  picks: string[];
  pointed?: Pointed;
}

/** Its picker is the browser's own, so only the outcome can be seen. */
function hasPicker(node: unknown): node is HTMLInputElement | HTMLSelectElement {
  if (!(node instanceof Element) || node.matches('[type=range]')) return false;
  return ['options', 'value'].includes(inputKindOf(node) ?? '');
}

/** `document.open` drops the window's listeners, and shows as a change of the document's children. */
function keepListening<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type]) => void,
): void {
  const listen = (): void => addEventListener(type, listener, { capture: true, passive: true });
  listen();
  new MutationObserver(listen).observe(document, { childList: true });
}

/** `binding` names the function through which the driver hears of it. */
export function observe(idAttribute: string, binding: string): void {
  const report = Reflect.get(globalThis, binding) as (json: string) => void;
  const isMac = navigator.userAgent.includes('Mac');
  const readOutline = (): FrameSnapshot =>
    snapshotDocument({ idAttribute, css: [], only: [], outline: true });
  let outline = readOutline();
  let hovered: string[] = [];
  let lastKind = '';
  let under: unknown;
  let way: Point[] = [];
  let press:
    | {
        button: (typeof BUTTONS)[number];
        clicks: number;
        point: Point;
        time: number;
        isDown: boolean;
      }
    | undefined;

  const send = (input: PageInput, nodes: Element[] = []): void => {
    const picks = nodes.map(refOf);
    const isMove = input.kind === 'pointer' && input.phase === 'move';
    const isWhole = !isMove && !(input.kind === 'wheel' && lastKind === 'wheel');
    if (isMove) hovered = [...hovered.slice(-HOVERS_KEPT), ...picks.slice(0, 1)];
    else lastKind = input.kind;
    const observation: PageObservation = {
      input,
      outline: isMove ? outline : readOutline(),
      whole: isWhole
        ? snapshotDocument({ idAttribute, css: [], refs: [...picks, ...hovered], detail: true })
        : undefined,
      picks,
      pointed: 'point' in input ? pointedAt(input.point) : undefined,
    };
    report(JSON.stringify(observation));
    outline = isMove ? readOutline() : observation.outline;
  };
  const on = <Type extends keyof WindowEventMap>(
    type: Type,
    listener: (event: WindowEventMap[Type]) => void,
  ): void => keepListening(type, (event) => event.isTrusted && listener(event));
  const pointOf = ({ clientX, clientY }: MouseEvent): Point => ({ x: clientX, y: clientY });
  setInterval(() => {
    if (document.firstElementChild?.matches(':hover')) outline = readOutline();
  }, OUTLINE_REFRESH_MS);

  on('pointermove', (event) => {
    const [node, point] = [event.composedPath()[0], pointOf(event)];
    if (press?.isDown) way.push(point);
    if (press?.isDown || node === under) return;
    under = node;
    send({ kind: 'pointer', phase: 'move', point }, pickAt(point, idAttribute, 'act'));
  });
  on('pointerdown', (event) => {
    const [button, point, time] = [BUTTONS[event.button], pointOf(event), event.timeStamp];
    way = [];
    const nodes = grabAt(point, idAttribute);
    if (!button || hasPicker(nodes[0])) return void (press = undefined);
    const isRepeat =
      press &&
      time - press.time < DOUBLE_CLICK.ms &&
      Math.hypot(point.x - press.point.x, point.y - press.point.y) < DOUBLE_CLICK.px;
    press = { button, point, time, clicks: isRepeat && press ? press.clicks + 1 : 1, isDown: true };
    send(
      {
        kind: 'pointer',
        phase: 'down',
        point,
        button,
        clicks: press.clicks,
        modifiers: modifiersOf(event, isMac),
        time,
      },
      nodes,
    );
  });
  // A native drag or a context menu takes the place of the release.
  for (const type of ['pointerup', 'drop', 'dragend', 'contextmenu'] as const) {
    on(type, (event) => {
      if (!press?.isDown) return;
      press.isDown = false;
      const [{ button, clicks }, point] = [press, pointOf(event)];
      send(
        {
          kind: 'pointer',
          phase: 'up',
          point,
          button,
          clicks,
          modifiers: modifiersOf(event, isMac),
          time: event.timeStamp,
          way: way.map(({ x, y }) => ({ x: x - point.x, y: y - point.y })),
        },
        dropAt(point),
      );
    });
  }
  on('wheel', (event) =>
    send({ kind: 'wheel', point: pointOf(event), by: { x: event.deltaX, y: event.deltaY } }),
  );
  on('keydown', (event) => {
    const [meaning, field] = [meaningOfKey(event, isMac), focusedNode()];
    const leaves =
      event.key === 'Tab' || (event.key === 'Enter' && field instanceof HTMLInputElement);
    // These move about in the browser, which the driver sees for itself.
    const isBrowsing =
      meaning?.kind === 'press' &&
      /^(F5|F12|Alt\+Arrow(Left|Right)|ControlOrMeta\+(Shift\+)?[LRTW])$/.test(meaning.keys);
    if (meaning && !isBrowsing && (leaves || !hasPicker(field))) send(meaning);
  });
  on('paste', (event) =>
    send({ kind: 'insert', text: event.clipboardData?.getData('text/plain') ?? '' }),
  );
  on('compositionstart', () => send({ kind: 'compose', text: '' }));
  // Chromium does not vouch for the end of a composition that a driver began.
  keepListening(
    'compositionend',
    ({ data }) => lastKind === 'compose' && send({ kind: 'insert', text: data }),
  );
  // Unlike `change`, `input` comes out of shadow roots.
  on('input', (event) => {
    const [field] = event.composedPath();
    if (!hasPicker(field)) return;
    const ref = refOf(field);
    if (field instanceof HTMLInputElement)
      return send({ kind: 'setValue', ref, value: field.value }, [field]);
    send({ kind: 'choose', ref, positions: [...field.selectedOptions].map(({ index }) => index) }, [
      field,
    ]);
  });
}
