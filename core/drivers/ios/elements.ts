// WebDriverAgent's source, as JSON or as XML, as elements.
import type { Frame, InputKind, Snapshot, UiElement } from '../../language/element/element.ts';
import { UserError } from '../../base/errors.ts';
import { extentOf } from '../../language/element/geometry.ts';
import { requireRoomAfter, walkXml } from '../device/xml.ts';

/** The types that have a trait of their own, with their roles. Any other is `other`. */
// prettier-ignore
const ROLES = new Map<string, string | null>(Object.entries({
  button: 'button', staticText: null, cell: 'listitem', tabBar: 'tablist', navigationBar: 'navigation',
  toolbar: 'toolbar', image: 'img', textField: 'textbox', secureTextField: 'textbox',
  searchField: 'searchbox', textView: 'textbox', switch: 'switch', link: 'link', slider: 'slider',
  table: 'list', collectionView: 'list', scrollView: null, alert: 'dialog', sheet: 'dialog',
  pageIndicator: null, segmentedControl: 'radiogroup', picker: null, pickerWheel: 'spinbutton',
  keyboard: null,
}));
const CONTROLS = new Set([
  'button',
  'listitem',
  'textbox',
  'searchbox',
  'switch',
  'link',
  'slider',
  'spinbutton',
]);

interface Node {
  type: string;
  identifier: string | null | undefined;
  label: string | null | undefined;
  value: string | null | undefined;
  placeholder: string | null | undefined;
  isEnabled: boolean;
  traits: string | null | undefined;
  frame: Frame;
}

function elementOf(ref: string, parent: string | null, node: Node): UiElement {
  const named = node.type.charAt(0).toLowerCase() + node.type.slice(1);
  const kind = ROLES.has(named) ? named : 'other';
  const role =
    ROLES.get(kind) ?? (node.traits?.includes('Header') && kind !== 'other' ? 'heading' : null);
  const [label, written] = [node.label || null, node.value || null];
  const isOn = written === '1' && (kind === 'button' || kind === 'switch');
  // The server makes up a text's value from its label, and a button's from its being selected.
  const isMadeUp = (kind === 'staticText' && written === label) || (kind === 'button' && isOn);
  const isField = role === 'textbox' || role === 'searchbox';
  const accepts: InputKind | undefined = isField
    ? kind === 'textView'
      ? 'lines'
      : 'text'
    : kind === 'switch'
      ? 'toggle'
      : undefined;
  const entered = isField ? (written === node.placeholder ? '' : (written ?? '')) : undefined;

  const traits = [kind];
  if (!node.isEnabled) traits.push('notEnabled');
  if (isOn || /\bSelected\b/.test(node.traits ?? '')) traits.push('selected');
  const attributes: Record<string, string> = { type: `XCUIElementType${node.type}` };
  if (node.placeholder) attributes.placeholderValue = node.placeholder;
  if (node.traits) attributes.traits = node.traits;
  return {
    ref,
    parent,
    identifier: node.identifier || null,
    label,
    value: isMadeUp ? null : written,
    role,
    traits,
    frame: node.frame,
    text: entered ?? (kind === 'staticText' ? (label ?? '') : ''),
    // A button's label is the text that it shows, whether or not it has a child that says so.
    innerText: label !== null && (role === 'button' || role === 'link') ? label : undefined,
    attributes,
    control: CONTROLS.has(role ?? ''),
    accepts,
    entered,
  };
}

export type IosScreen = Snapshot & { application: string };

function screenOf(elements: UiElement[], application: Node): IosScreen {
  const [, , width, height] = application.frame;
  const viewport = width > 0 && height > 0 ? { width, height } : extentOf(elements);
  return { elements, viewport, withinByFrame: true, application: application.label ?? '' };
}

interface JsonNode {
  type: string;
  rawIdentifier?: string | null;
  label?: string | null;
  value?: string | null;
  placeholderValue?: string | null;
  isEnabled?: string;
  traits?: string | null;
  rect: { x: number; y: number; width: number; height: number };
  children?: JsonNode[];
}

function nodeOfJson(json: JsonNode | null): Node {
  if (typeof json?.type !== 'string' || typeof json.rect?.width !== 'number') {
    const isOld = 'tree' in { ...json };
    throw new UserError(
      isOld
        ? 'it is in a format that WebDriverAgent gave up years ago'
        : "it is JSON, but not in the shape of WebDriverAgent's source",
      'a dump from a current one: GET /source?format=json',
    );
  }
  const { type, rawIdentifier, label, value, placeholderValue, isEnabled, traits, rect } = json;
  return {
    type,
    identifier: rawIdentifier,
    label,
    value: value?.toString(),
    placeholder: placeholderValue,
    isEnabled: isEnabled !== '0',
    traits,
    frame: [rect.x, rect.y, rect.width, rect.height],
  };
}

export function iosScreenOfJson(json: unknown): IosScreen {
  const root = json as JsonNode;
  const application = nodeOfJson(root);
  const elements: UiElement[] = [];
  const addBelow = ({ children = [] }: JsonNode, parent: string | null): void => {
    for (const child of children) {
      requireRoomAfter(elements.length);
      const ref = String(elements.length);
      elements.push(elementOf(ref, parent, nodeOfJson(child)));
      addBelow(child, ref);
    }
  };
  addBelow(root, null);
  return screenOf(elements, application);
}

export function iosScreenOfXml(xml: string): IosScreen {
  const elements: UiElement[] = [];
  let application: Node | undefined;
  walkXml<string | null>(
    xml,
    (_name, value) => value !== '',
    (tag, attributes, parent = null) => {
      if (!tag.startsWith('XCUIElementType')) return parent;
      const { name, label, value, placeholderValue, enabled, traits, x, y, width, height } =
        attributes;
      const node: Node = {
        type: tag.slice('XCUIElementType'.length),
        identifier: name,
        label,
        value,
        placeholder: placeholderValue,
        isEnabled: enabled !== 'false',
        traits,
        frame: [x, y, width, height].map((edge) => Number(edge) || 0) as Frame,
      };
      if (!application && node.type === 'Application') {
        application = node;
        return null;
      }
      requireRoomAfter(elements.length);
      const element = elementOf(String(elements.length), parent, node);
      if (attributes.visible === 'false') element.attributes.visible = 'false';
      if (name !== undefined && name === label) element.attributes.nameIsLabel = 'true';
      elements.push(element);
      return element.ref;
    },
  );
  if (!application) throw new UserError('it has no application node');
  if (!/<\/XCUIElementTypeApplication>|<XCUIElementTypeApplication[^>]*\/>/.test(xml))
    throw new UserError('The hierarchy is cut short.');
  return screenOf(elements, application);
}
