// What a step's effect is read from, beyond the tree: states, formats, selections and shapes.
import type { Detail, Shape } from '../../../core/language/element/element.ts';
import { greysOf, MOST_CANVASES } from '../canvas-ink.ts';
import { frameOf } from '../dom.ts';
import { isEditor } from '../widgets/face.ts';
import { draggedBy } from './grab.ts';
import { wholeTextOf } from './whole-text.ts';
import { inputKindOf, isEditableRegion } from '../roles.ts';
import type { Drawn } from '../scan.ts';
import { selectionIn } from './selection.ts';

const STATES = ['expanded', 'pressed', 'current', 'sort', 'invalid', 'valuenow', 'valuetext'];
const NOTICES = '[role=alert], [role=status], [aria-live]:not([aria-live=off])';
const FORMATS =
  'b, strong, i, em, u, s, del, sub, sup, mark, code, pre, a, li, blockquote, h1, h2, h3, h4, td, [style]:not(div)';
const MOST_SHAPES = 4000;

export function detailOf(node: Element, isAskedFor: boolean): Detail | undefined {
  const states = STATES.flatMap((name) => {
    const value = node.getAttribute(`aria-${name}`);
    return value && value !== 'false' ? [`${name} ${value}`] : [];
  });
  const formats = isEditableRegion(node) ? [...node.querySelectorAll(FORMATS)] : [];
  const dragged = isAskedFor && draggedBy(node);
  const wholeText = inputKindOf(node) === 'lines' && isEditor(node) ? wholeTextOf(node) : undefined;
  const detail: Detail = {
    ...(states.length > 0 && { states }),
    ...(formats.length > 0 && {
      formats: formats.map((part) => `${part.localName} ${JSON.stringify(part.textContent)}`),
    }),
    ...(node.closest(NOTICES) && { isNotice: true }),
    ...(node.closest('[role=tooltip]') && { isTooltip: true }),
    ...selectionIn(node),
    ...(dragged && { dragged }),
    ...(wholeText !== undefined && { wholeText }),
  };
  return Object.keys(detail).length > 0 ? detail : undefined;
}

/** The boxes in view, each measured from its parent's so that scrolling changes none. */
export function shapesOf(drawn: Drawn[]): Shape[] {
  const moving = new Set(
    document.getAnimations().map(({ effect }) => (effect as KeyframeEffect | null)?.target),
  );
  const frames = new Map(drawn.map((entry) => [entry, frameOf(entry.node)]));
  const shapes: Shape[] = [];
  let canvases = 0;
  for (const [{ node, parent }, [x, y, width, height]] of frames) {
    const [left, top] = (parent && frames.get(parent)) ?? [];
    if (!parent || left === undefined || top === undefined || moving.has(node)) continue;
    if (x > innerWidth || y > innerHeight || x + width < 0 || y + height < 0) continue;
    // A run of words is as long as its words, which may be a new id.
    if (node instanceof HTMLElement && width > 0 && node.clientWidth === 0 && node.textContent)
      continue;
    const { scrollLeft, scrollTop } = parent.node.matches('html, body')
      ? { scrollLeft: 0, scrollTop: 0 }
      : parent.node;
    const measures = [x - left + scrollLeft, y - top + scrollTop, width, height];
    if (node instanceof SVGPathElement || node instanceof SVGPolylineElement)
      measures.push(node.getTotalLength() / 10);
    const name = `${nameOf(parent.node)} > ${nameOf(node)}`;
    const isCanvas = node instanceof HTMLCanvasElement && canvases++ < MOST_CANVASES;
    shapes.push({
      name,
      measures: measures.map(Math.round),
      greys: isCanvas ? greysOf(node) : undefined,
    });
    if (shapes.length === MOST_SHAPES) break;
  }
  return shapes;
}

/** Later classes come and go with the pointer, and figures in one may be generated. */
function nameOf({ localName, classList: [first] }: Element): string {
  return first ? `${localName}.${first.replace(/\d.*/, '')}` : localName;
}
