// Sees a press arrive, and keeps it from the page unless it is on the element that was aimed at.
import type { Point } from '../../core/language/element/element.ts';
import type { Selector } from '../../core/language/element/selector.ts';
import { holdsPoint } from '../../core/language/element/geometry.ts';
import { EVERY_CHANGE, frameOf, isShown, nodesAt } from './dom.ts';
import { fitOf } from './finds.ts';
import { acceptedControls, innerControlAt, revealedControls } from './inner-control.ts';
import { coverAt } from './reach.ts';
import { nodeOf } from './refs.ts';
import { isPortal } from './snapshot.ts';

const PRESSES = ['pointerdown', 'mousedown', 'touchstart'];
const RELEASES = ['pointerup', 'mouseup', 'touchend', 'click'];
const OTHERS = ['pointerover', 'pointermove', 'auxclick', 'dblclick', 'contextmenu'];
const FOCUSES = ['focus', 'focusin'];

export interface PressAim {
  ref: string;
  selector: Selector;
  /** A `hold` or a `stroke` may carry the element away, so only its start is checked. */
  input: 'hover' | 'tap' | 'hold' | 'stroke';
  coveredWillDo: boolean;
}

/**
 * `hovered` was held back because the element changed as the pointer came. `halved` is a double click
 * whose second press was held back.
 */
export type PressReceipt = 'arrived' | 'held' | 'hovered' | 'halved' | 'unseen';

/** The element that changed under the pointer the last time, and how it then read. */
let hovered: { node: Element; text: string } | undefined;
let watch: { receipt: () => PressReceipt; stop: () => void } | undefined;

/** With no aim, the press is meant for a document inside this one. */
export function expectPress(aim?: PressAim): boolean {
  watch?.stop();
  const [node, earlier] = [aim && nodeOf(aim.ref), hovered];
  if (aim && !fitOf(aim.ref, aim.selector).fits) return false;
  // What lands on an iframe goes to its document.
  let receipt: PressReceipt =
    node && (isPortal(node) || node.querySelector('iframe, object, embed') || aim?.coveredWillDo)
      ? 'arrived'
      : 'unseen';
  let stage: 'coming' | 'entered' | 'pressed' | 'over' = 'coming';
  const events: Event[] = [];
  let pressed: { point: Point; top: Element } | undefined;
  hovered = undefined;

  const isOn = (event: Event): boolean => {
    if (!node || !(event instanceof MouseEvent) || aim?.coveredWillDo) return node !== undefined;
    const point = pointOf(event);
    const inner = innerControlAt(node, point);
    if (inner && !acceptedControls.has(inner)) revealedControls.add(inner);
    return !coverAt(node, point) && !node.matches(':disabled');
  };
  /** What was pressed has slid from under the pointer, as when leaving a field shows a hint above it. */
  const hasSlid = (): boolean =>
    node !== undefined &&
    pressed !== undefined &&
    !aim?.coveredWillDo &&
    isShown(pressed.top) &&
    !holdsPoint(frameOf(pressed.top), pressed.point) &&
    coverAt(node, pressed.point) !== undefined;
  const cannotBeClicked = (): boolean =>
    hasSlid() || (!aim?.coveredWillDo && node?.matches(':disabled') === true);
  const judgePress = (event: Event): PressReceipt => {
    if (!aim || !node || !isOn(event)) return 'held';
    const { fits, hasRival } = fitOf(aim.ref, aim.selector);
    if (fits) return 'arrived';
    if (stage !== 'entered' || hasRival) return 'held';
    // A button may read "Following", and "Unfollow" under the pointer. Twice alike is no chance.
    const text = `${node.getAttribute('aria-label')} ${node.textContent}`;
    hovered = { node, text };
    return earlier?.node === node && earlier.text === text ? 'arrived' : 'hovered';
  };
  // What the page does in its own handler of the press shows that the press has worked.
  let [hasWorked, isSpoilt] = [false, false];
  const reactions = new MutationObserver((records) => {
    if (!aim) return;
    if (!events.some(({ eventPhase }) => eventPhase)) return void (isSpoilt ||= cannotBeClicked());
    if (!fitOf(aim.ref, aim.selector).fits) stage = 'over';
    // A ripple inside the element, or a class on the body, shows nothing.
    const isElsewhere = ({ target }: MutationRecord): boolean =>
      !node?.contains(target) && !target.contains(document.body);
    hasWorked ||= !isSpoilt && (records.some(isElsewhere) || cannotBeClicked());
  });

  const listener = (event: Event): void => {
    if (!event.isTrusted) return;
    const { type } = event;
    const isMove = type === 'pointerover' || type === 'pointermove';
    events.push(event);
    if (FOCUSES.includes(type)) return;
    if (type === 'pointerdown' && event instanceof MouseEvent) {
      const [top] = nodesAt(pointOf(event));
      if (receipt === 'arrived' && hasSlid()) receipt = 'halved';
      pressed ??= top && { point: pointOf(event), top };
    }
    if (isMove && stage === 'coming' && aim) {
      const isThere = isOn(event) && fitOf(aim.ref, aim.selector).fits;
      if (aim.input === 'hover') receipt = isThere ? 'arrived' : 'held';
      if (isThere) stage = aim.input === 'hover' ? 'over' : 'entered';
    } else if (PRESSES.includes(type) && (stage === 'coming' || stage === 'entered')) {
      receipt = judgePress(event);
      const awaitsRelease = receipt === 'arrived' && aim?.input === 'tap' && !hovered;
      stage = awaitsRelease ? 'pressed' : 'over';
      if (stage === 'pressed') reactions.observe(document, EVERY_CHANGE);
    } else if (RELEASES.includes(type) && stage === 'pressed' && aim) {
      stage = 'over';
      reactions.disconnect();
      const { fits, hasRival } = fitOf(aim.ref, aim.selector);
      const isMissed = fits ? !hasWorked && cannotBeClicked() : hasRival || node?.checkVisibility();
      if (isMissed) receipt = 'held';
    }
    if (isMove || receipt === 'arrived' || receipt === 'unseen') return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };

  const listening = new AbortController();
  for (const type of [...PRESSES, ...RELEASES, ...OTHERS, ...FOCUSES])
    addEventListener(type, listener, { capture: true, passive: false, signal: listening.signal });
  watch = {
    // A page that a handler wrote anew has dropped the listeners, and the node with them.
    receipt: () => (receipt === 'unseen' && node && !node.isConnected ? 'arrived' : receipt),
    stop() {
      watch = undefined;
      listening.abort();
      reactions.disconnect();
    },
  };
  return true;
}

/** While the button is down the watch goes on, so that a press that was held back makes no click. */
export function pressReceipt(isDown: boolean): PressReceipt {
  const receipt = watch?.receipt() ?? 'unseen';
  if (!isDown) watch?.stop();
  return receipt;
}

function pointOf({ clientX, clientY }: MouseEvent): Point {
  return { x: clientX, y: clientY };
}
