// Android's hierarchy XML, from `uiautomator dump` or from the UiAutomator2 server, as elements.
import type { Frame, InputKind, Snapshot, UiElement } from '../../language/element/element.ts';
import { UserError } from '../../base/errors.ts';
import { extentOf } from '../../language/element/geometry.ts';
import { type Attributes, requireRoomAfter, walkXml } from '../device/xml.ts';

const END = '</hierarchy>';
const BOUNDS = /^\[(-?\d+),(-?\d+)\]\[(-?\d+),(-?\d+)\]$/;
/** They stand on every node, and say nothing that the tree does not. */
const NOISE = new Set([
  'index',
  'displayed',
  'a11y-important',
  'drawing-order',
  'live-region',
  'window-id',
]);

const TELLS_WHEN_FALSE = ['enabled', 'text', 'content-desc', 'hint'];
const FALSEHOOD = new RegExp(` (?!(?:${TELLS_WHEN_FALSE.join('|')})=)[\\w-]+="false"`, 'g');

interface Kind {
  trait: string;
  role?: string;
  accepts?: InputKind;
}

const ROLES: [RegExp, role: string, accepts?: InputKind][] = [
  [/EditText$|AutoComplete(TextView)?$/, 'textbox', 'text'],
  [/RadioButton$/, 'radio', 'choice'],
  [/CheckBox$|CheckedTextView$/, 'checkbox', 'toggle'],
  [/Switch(Compat)?$|ToggleButton$/, 'switch', 'toggle'],
  [/(Seek|Rating)Bar$/, 'slider'],
  [/ProgressBar$/, 'progressbar'],
  [/Button$/, 'button'],
  [/(List|Grid|Recycler)View$/, 'list'],
];

const kinds = new Map<string, Kind>();

function kindOf(className: string): Kind {
  let kind = kinds.get(className);
  if (!kind) {
    const name = className.slice(className.lastIndexOf('.') + 1) || 'view';
    const [, role, accepts] = ROLES.find(([pattern]) => pattern.test(name)) ?? [];
    kind = { trait: name.charAt(0).toLowerCase() + name.slice(1), role, accepts };
    kinds.set(className, kind);
  }
  return kind;
}

function frameOf(bounds: string): Frame {
  const edges = BOUNDS.exec(bounds);
  if (!edges) return [0, 0, 0, 0];
  const [left, top] = [Number(edges[1]), Number(edges[2])];
  return [left, top, Number(edges[3]) - left, Number(edges[4]) - top];
}

/** Only what is true or has a value is kept, so `enabled` is there exactly when it is false. */
function keeps(name: string, value: string): boolean {
  if (value === 'false') return TELLS_WHEN_FALSE.includes(name);
  return value !== '' && name !== 'enabled' && !NOISE.has(name);
}

/** They are half of a dump, and quicker to cut than to parse. Within single quotes, one could be text. */
function withoutFalsehoods(xml: string): string {
  return xml.includes("='") ? xml : xml.replace(FALSEHOOD, '');
}

function elementOf(ref: string, parent: string | null, node: Attributes): UiElement {
  const { bounds = '', text: written = '' } = node;
  // What a field holds is masked as its text, and must not stay behind as an attribute.
  delete node.text;
  const named = kindOf(node.class ?? '');
  // Compose marks a clickable node as a button with a blank child of that class.
  const isMark =
    named.role === 'button' &&
    !('clickable' in node || written || 'content-desc' in node || 'resource-id' in node);
  const kind: Kind = isMark ? { trait: named.trait } : named;
  const [id, description] = [node['resource-id'], node['content-desc'] ?? null];
  const [isClickable, isCheckable, isSecure] = [
    'clickable' in node,
    'checkable' in node,
    'password' in node,
  ];
  // The server writes a range's number as its text.
  const isRange = kind.role === 'slider' || kind.role === 'progressbar';
  const text = isRange && /^-?\d+\.\d+(E-?\d+)?$/.test(written) ? '' : written;
  const accepts = kind.accepts ?? (isSecure ? 'text' : isCheckable ? 'toggle' : undefined);
  const showsHint = 'showing-hint' in node || (text === node.hint && !isSecure);
  const entered = accepts === 'text' ? (showsHint ? '' : text) : undefined;
  if (showsHint && text) node.hint ??= text;

  const traits = [kind.trait];
  if (isClickable && kind.trait !== 'button') traits.push('button');
  if (isSecure) traits.push('secureTextField');
  if ('enabled' in node) traits.push('notEnabled');
  if ('selected' in node || 'checked' in node) traits.push('selected');
  const otherRole = isSecure
    ? 'textbox'
    : isCheckable
      ? 'checkbox'
      : isClickable
        ? 'button'
        : 'heading' in node
          ? 'heading'
          : null;
  return {
    ref,
    parent,
    identifier: id?.slice(id.lastIndexOf('/') + 1) || null,
    label: text || description,
    value: description,
    role: kind.role ?? otherRole,
    traits,
    frame: frameOf(bounds),
    text: entered ?? text,
    attributes: node,
    control:
      isClickable ||
      accepts !== undefined ||
      'long-clickable' in node ||
      kind.role === 'slider' ||
      kind.role === 'button',
    accepts,
    entered,
    focused: 'focused' in node,
  };
}

/** The viewport is the extent, which a live device corrects. */
export function androidScreen(output: string): Snapshot & { rotation: string } {
  const [start, end] = [output.indexOf('<hierarchy'), output.lastIndexOf(END)];
  if (end < 0 && !/<hierarchy[^>]*\/>/.test(output))
    throw new UserError('The hierarchy is cut short.');
  const elements: UiElement[] = [];
  let rotation = '0';
  const icons = new Map<UiElement, string>();
  // Each visit hands down the clickable element that is named by the text below it.
  type Place = { ref: string | null; unnamed?: UiElement };
  walkXml<Place>(
    withoutFalsehoods(output.slice(start, end < 0 ? undefined : end + END.length)),
    keeps,
    (_tag, node, above) => {
      if (!above) rotation = node.rotation ?? rotation;
      // The server lists toasts too, which are on no screen.
      if (!above || node.class === 'android.widget.Toast') return { ref: above?.ref ?? null };
      requireRoomAfter(elements.length);
      const element = elementOf(String(elements.length), above.ref, node);
      elements.push(element);
      if ('clickable' in node)
        return { ref: element.ref, unnamed: element.label === null ? element : undefined };
      const { unnamed } = above;
      if (unnamed && element.text && element.entered === undefined)
        unnamed.label = unnamed.label === null ? element.text : `${unnamed.label} ${element.text}`;
      if (unnamed && element.value && !icons.has(unnamed)) icons.set(unnamed, element.value);
      return { ref: element.ref, unnamed };
    },
  );
  // Compose describes an icon button on the icon.
  for (const [control, description] of icons) control.label ??= description;
  return { elements, viewport: extentOf(elements), withinByFrame: true, rotation };
}
