import { describeElement } from '../../element/describe.ts';
import { heldText, takesText, type UiElement } from '../../element/element.ts';
import { UserError } from '../../../base/errors.ts';
import type { Selector } from '../../element/selector.ts';
import { focusedElement, readElement } from '../app.ts';
import { atKeys, defineStep, type StepContext } from '../definition.ts';
import {
  either,
  fields,
  filledText,
  flag,
  isMap,
  nothing,
  oneOf,
  positiveCount,
  text,
} from '../schema/fields.ts';
import { spellKeys } from '../schema/key-names.ts';
import { actOn, awaitStart, deliver, deliverText } from '../waiting/receipt.ts';
import { Unmet } from '../waiting/screen.ts';
import { selector } from '../schema/selector-schema.ts';
import { deliverTap } from './pointer.ts';
import { selectOption } from './select-option.ts';
import { isSlider, requireValue, slideTo, sliderValue } from './slider.ts';

function noteKeys(gesture: string, element: UiElement | undefined, { report }: StepContext): void {
  report.actuations.push({ gesture, points: [], target: element?.identifier ?? null });
}

/** Taps the field and leaves the caret after its text. Gives whatever then has the focus. */
async function enter(into: Selector, context: StepContext): Promise<UiElement | undefined> {
  const { screen, app } = context;
  const { element: named } = await screen.poll(async () => {
    const element = await screen.findOne(into);
    const target = element instanceof Unmet ? element : await screen.aimAt(element);
    if (target instanceof Unmet) return target;
    // A second tap could close the list of hints that the first one opened.
    return target.element.focused
      ? deliver(target, 'direct', context)
      : deliverTap(target, context);
  });
  let field = await focusedElement(app);
  if (field && field.ref !== named.ref && [named, field].every(isPlainField)) {
    // A page that means to pass the focus on does so again, or has covered the field.
    const { state } = await app.reach(named.ref, { purpose: 'act', selector: into });
    if (state === 'ready') await app.focus(named.ref).catch(() => undefined);
    field = await focusedElement(app);
  }
  // The tap put the caret wherever it landed, which may be in the middle of the text.
  if (field && (heldText(field) || field.editor) && takesText(field))
    await app.focus(field.ref, 'end');
  return field;
}

function isPlainField(one: UiElement): boolean {
  const { tag = '', readonly } = one.attributes;
  return /^(input|textarea)$/.test(tag) && takesText(one) && !one.editor && readonly === undefined;
}

/** Enters the field, and presses the keys that `choose` gives for it. */
async function edit(
  gesture: string,
  into: Selector,
  context: StepContext,
  choose: (field: UiElement) => string[],
): Promise<void> {
  const field = await enter(into, context);
  if (!field?.accepts)
    throw new UserError('The tap gave the focus to no field, so no key was sent.');
  noteKeys(gesture, field, context);
  if (field.editor && gesture === 'clear') return context.app.replaceText(field, '');
  const press = async (): Promise<void> => {
    for (const keys of choose(field)) await context.app.keys({ kind: 'press', keys });
  };
  const changesText = gesture === 'paste' || (gesture !== 'select' && heldText(field) !== '');
  await (changesText ? deliverText(field, context, press) : press());
}

function backspaces(length: number): string[] {
  return Array.from({ length }, () => 'Backspace');
}

function fillObjection(field: UiElement): string | undefined {
  if (field.accepts === 'options') return 'is a list, which takes selectOption';
  if (!takesText(field) && field.accepts !== 'value' && !(isSlider(field) && field.attributes.tag))
    return 'is not a field that takes text';
  return 'readonly' in field.attributes ? 'is read-only' : undefined;
}

export const fill = defineStep({
  description:
    'Replaces the content of a field. A code editor is left with exactly this text. Date, time and colour inputs take their standard value, and a slider takes a number. With `orSelect: true`, a `<select>` takes the text as the value of an option. With `byKeys: true`, a text field gets one key for each character.',
  example: '{ into: { label: Email }, text: qa@example.com }',
  short: {
    verb: 'type',
    takes: 'SEL TEXT',
    args: (into, text) => ({ into, text }),
    forModels: { verb: 'fill', note: '"text" replaces the content' },
  },
  schema: fields(
    { into: selector, text, orSelect: flag.optional(), byKeys: flag.optional() },
    { example: '{ into: { label: Email }, text: … }' },
  ),
  selectors: atKeys('into'),
  typed: (args) => args.text,
  async run({ into, text, orSelect, byKeys }, context) {
    const { screen, app } = context;
    const isList = ({ accepts }: UiElement): boolean => orSelect === true && accepts === 'options';
    const objection = (one: UiElement): string | undefined =>
      isList(one) ? undefined : fillObjection(one);
    const { element: field } = await actOn(into, { objection, input: 'direct' }, context);
    if (isList(field)) return selectOption.run?.({ sel: into, option: text }, context);
    context.willType(field, text);
    noteKeys('fill', field, context);
    if (isSlider(field) && !app.device) {
      const wanted = sliderValue(text);
      if (!field.accepts) return slideTo(field, wanted, context);
      await app.replaceText(field, String(wanted));
      return requireValue(field, wanted, context);
    }
    const isKeyed = byKeys && takesText(field) && !field.editor && !app.device;
    if (!isKeyed) await app.replaceText(field, text);
    else {
      await (heldText(field) ? app.replaceText(field, '') : app.focus(field.ref));
      for (const key of text) await app.keys({ kind: 'type', text: key });
    }
    // The driver has read an editor's text back, which its field does not hold.
    if (field.editor) return;

    // A field may reformat the text, or leave the screen once it is complete.
    const tookNothing = async (): Promise<boolean> => {
      const after = await readElement(app, field.ref);
      if (!after || (after.entered ?? after.value) === null) return false;
      const seen = heldText(after).trim();
      // A device shows a password as bullets, and so may show the same for another one.
      const isHidden = app.device !== undefined && after.traits.includes('secureTextField');
      const isUnchanged = !isHidden && seen === heldText(field).trim() && !sameFigures(seen, text);
      return seen !== text.trim() && (seen === '' || isUnchanged);
    };
    const hint = field.accepts === 'value' ? 'its standard value, such as 2031-04-09' : '`type`';
    const refusal = new UserError(
      `${describeElement(field, screen.conceal)} did not take the text.`,
      hint,
    );
    await screen.poll(async () => {
      if (!(await tookNothing())) return undefined;
      // Only a device's tree can trail its screen.
      if (!app.device) throw refusal;
      return new Unmet('the text', () => refusal);
    }, context.progress.renewed());
  },
});

/** A masked field that already held this value shows it again with its own punctuation. */
function sameFigures(seen: string | undefined, wanted: string): boolean {
  const bare = (value = ''): string => value.replace(/[^\p{L}\d]/gu, '').toLowerCase();
  return bare(wanted) !== '' && bare(seen) === bare(wanted);
}

export const type = defineStep({
  description:
    'Taps `into` if given and not focused, then sends one key for each character, after any existing text; `submit: true` adds Enter. It fails if the keys change nothing.',
  example: '{ into: { label: Search teas }, text: sen, submit: true }',
  schema: fields(
    { into: selector.optional(), text, submit: flag.optional() },
    { example: '{ into: { label: Search }, text: … }' },
  ),
  selectors: atKeys('into'),
  typed: (args) => args.text,
  async run({ into, text, submit }, context) {
    const { app } = context;
    if (!into) await awaitStart(context);
    const field = into ? await enter(into, context) : await focusedElement(app);
    if (field) context.willType(field, text);
    noteKeys('type', field, context);
    const pressEnter = (): Promise<void> => app.keys({ kind: 'press', keys: 'Enter' });
    // A page that reads a scanner's keys does nothing until the Enter.
    const isEnterPart = submit && !field;
    const send = async (): Promise<void> => {
      // A device's server paces the keys itself, and must see what is not ASCII in its context.
      for (const part of app.device ? [text] : text) await app.keys({ kind: 'type', text: part });
      if (isEnterPart) await pressEnter();
    };
    await (text === '' ? send() : deliverText(field, context, send));
    if (submit && !isEnterPart) await pressEnter();
  },
});

export const press = defineStep({
  description:
    'Presses a key or a chord, such as `Enter` or `ControlOrMeta+A`. `{ keys, on }` focuses an element first.',
  example: 'Enter',
  short: {
    takes: 'KEYS',
    args: (on, keys) => (on ? { keys, on } : keys),
    forModels: { note: '"text" is the key' },
  },
  schema: either(isMap, fields({ keys: filledText, on: selector.optional() }), filledText),
  selectors: (args) => (typeof args === 'string' ? [] : atKeys('on')(args)),
  subject: (args) => (typeof args === 'string' ? args : args.keys),
  async run(args, context) {
    const { keys, on } = typeof args === 'string' ? { keys: args, on: undefined } : args;
    const target = on && (await actOn(on, { input: 'direct' }, context));
    await (target ? context.app.focus(target.element.ref) : awaitStart(context));
    noteKeys('press', target?.element, context);
    await context.app.keys({ kind: 'press', keys: spellKeys(keys) });
  },
});

export const clear = defineStep({
  description:
    'Taps a field, then sends one Backspace for each character that it holds. In a code editor it selects all and deletes that.',
  example: '{ into: { label: Search teas } }',
  schema: fields({ into: selector }),
  selectors: atKeys('into'),
  run: ({ into }, context) =>
    edit('clear', into, context, (field) => backspaces([...heldText(field)].length)),
});

export const deleteText = defineStep({
  description: 'Taps a field, then sends `count` Backspaces.',
  example: '{ into: { label: Quantity }, count: 2 }',
  schema: fields({ into: selector, count: positiveCount }),
  selectors: atKeys('into'),
  run: ({ into, count }, context) => edit('delete', into, context, () => backspaces(count)),
});

export const select = defineStep({
  description: 'Taps a field and selects all of its text.',
  example: '{ into: { label: Voucher } }',
  schema: fields({ into: selector, mode: oneOf(['all']).optional() }),
  selectors: atKeys('into'),
  run: ({ into }, context) => edit('select', into, context, () => ['ControlOrMeta+A']),
});

export const copy = defineStep({
  description: 'Copies what `select` selected. It fails after any other action.',
  example: '{}',
  schema: nothing,
  async run(_args, context) {
    if (context.previous !== 'select' && context.previous !== 'copy') {
      throw new UserError('Nothing is selected.', 'a `select` step just before it');
    }
    noteKeys('copy', undefined, context);
    await context.app.keys({ kind: 'press', keys: 'ControlOrMeta+C' });
  },
});

export const paste = defineStep({
  description:
    'Taps a field and pastes the clipboard, which in a headless browser holds only what this scenario copied.',
  example: '{ into: { label: Note } }',
  schema: fields({ into: selector }),
  selectors: atKeys('into'),
  run: ({ into }, context) => edit('paste', into, context, () => ['ControlOrMeta+V']),
});
