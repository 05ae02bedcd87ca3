// What a tree says of where a touch lands. Later elements lie over earlier ones.
import type { Frame, Point, UiElement } from '../../language/element/element.ts';
import { holdsFrame, holdsPoint, stackAt } from '../../language/element/geometry.ts';
import type { ElementTree } from '../../language/element/tree.ts';

const BARS = ['navigationBar', 'tabBar', 'toolbar', 'keyboard'];
const SCROLLERS = ['table', 'collectionView', 'scrollView', 'webView'];

const areaOf = (frame: Frame): number => frame[2] * frame[3];
const isBar = ({ traits: [kind = ''] }: UiElement): boolean => BARS.includes(kind);

export function scrolls({ attributes, traits: [kind = ''] }: UiElement): boolean {
  return attributes.package === undefined ? SCROLLERS.includes(kind) : 'scrollable' in attributes;
}

export function scrollerAt(tree: ElementTree, point: Point): UiElement | undefined {
  return stackAt(tree.elements.filter(scrolls), point)[0];
}

/** The topmost that seems to lie over the element there. */
export function seemingCover(
  element: UiElement,
  point: Point,
  tree: ElementTree,
): UiElement | undefined {
  const kin = new Set([element, ...tree.ancestorsOf(element), ...tree.descendantsOf(element)]);
  const place = tree.elements.indexOf(element);
  const { width, height } = tree.snapshot.viewport;
  const shows = ({ control, label }: UiElement): boolean => control || label !== null;
  // Touches pass through a layout, and nothing shows of one that is empty or a layer of the screen.
  const isSolid = (other: UiElement): boolean =>
    shows(other) ||
    isBar(other) ||
    (areaOf(other.frame) < (width * height) / 2 && tree.descendantsOf(other).some(shows));
  return tree.elements.findLast(
    (other, at) =>
      holdsPoint(other.frame, point) &&
      // On iOS, content scrolls under bars that come before it.
      (at > place ||
        (isBar(other) && !tree.ancestorsOf(element).some(isBar) && !isInSheet(element, tree))) &&
      areaOf(other.frame) > 0 &&
      !kin.has(other) &&
      !holdsFrame(element.frame, other.frame) &&
      !other.traits.includes('other') &&
      isSolid(other),
  );
}

function isInSheet(element: UiElement, tree: ElementTree): boolean {
  return tree.ancestorsOf(element).some(({ role }) => role === 'dialog');
}

/** What a person means at a point, and then all else there. */
export function pickIn(tree: ElementTree, point: Point, isToAct: boolean): UiElement[] {
  const all = stackAt(tree.elements, point).filter(({ frame }) => areaOf(frame) > 0);
  const bar = all.find(isBar);
  const isOnTop = (one: UiElement): boolean =>
    !bar ||
    [one, ...tree.ancestorsOf(one)].some((above) => isBar(above) || above.role === 'dialog');
  const stack = all.filter(isOnTop);
  const controls = tree.elements.filter((one) => one.control && stack.includes(one));
  const control = controls.findLast((one) => !seemingCover(one, point, tree)) ?? controls.at(-1);
  const isNamed = ({ label, identifier }: UiElement): boolean => (label ?? identifier) !== null;
  const content = stack.find(
    (one) =>
      isNamed(one) &&
      (!control || tree.ancestorsOf(one).includes(control)) &&
      one.label !== control?.label,
  );
  const meant = isToAct ? (control ?? content) : (content ?? control);
  return meant ? [meant, ...all.filter((one) => one !== meant)] : all;
}
