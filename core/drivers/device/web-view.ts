import { z } from 'zod';
import {
  blankElement,
  type Frame,
  type Point,
  type UiElement,
} from '../../language/element/element.ts';

/** The page in a WebView. Its places are in the screen's units. */
export interface WebView {
  readonly frame: Frame;
  read(): Promise<UiElement[]>;
  tap(point: Point): Promise<void>;
  type(text: string): Promise<void>;
  /** Replaces the text of the field with the focus. */
  fill(text: string): Promise<void>;
  close(): void;
}

/** What the page reports of each element. */
export const pageRecords = z.array(
  z.object({
    identifier: z.string().nullish(),
    role: z.string(),
    label: z.string().nullish(),
    value: z.union([z.string(), z.number()]).nullish(),
    disabled: z.boolean().optional(),
    selected: z.boolean().optional(),
    secure: z.boolean().optional(),
    focused: z.boolean().optional(),
    frame: z.tuple([z.number(), z.number(), z.number(), z.number()]),
  }),
);

/** By tag or ARIA role: the first trait, and the role. */
const KINDS: Record<string, [trait: string, role: string]> = {
  a: ['link', 'link'],
  link: ['link', 'link'],
  button: ['button', 'button'],
  select: ['button', 'combobox'],
  input: ['textField', 'textbox'],
  textbox: ['textField', 'textbox'],
  textarea: ['textView', 'textbox'],
  checkbox: ['switch', 'checkbox'],
  radio: ['switch', 'radio'],
};

/** `scale` is the screen's units for each of the page's. */
export function pageElements(
  records: z.output<typeof pageRecords>,
  [left, top]: Frame,
  scale: number,
): UiElement[] {
  return records.map((record, at) => {
    const isControl = Object.hasOwn(KINDS, record.role);
    const [trait, role] = (isControl && KINDS[record.role]) || [record.role, record.role];
    const states = {
      secureTextField: record.secure,
      notEnabled: record.disabled,
      selected: record.selected,
    };
    const [x, y, width, height] = record.frame;
    const accepts = role === 'textbox' ? 'text' : trait === 'switch' ? 'toggle' : undefined;
    return {
      ...blankElement(String(at), null),
      identifier: record.identifier || null,
      label: record.label || null,
      value: record.value?.toString() ?? null,
      role,
      traits: [trait, ...Object.entries(states).flatMap(([state, holds]) => (holds ? state : []))],
      frame: [left + x * scale, top + y * scale, width * scale, height * scale],
      text: accepts ? '' : (record.label ?? ''),
      control: isControl || Boolean(record.identifier),
      accepts,
      focused: record.focused,
    };
  });
}
