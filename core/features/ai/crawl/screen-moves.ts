// What a crawl tries on one screen.
import { z } from 'zod';
import { describeElement } from '../../../language/element/describe.ts';
import {
  heldText,
  isEnabled,
  isSelected,
  namesOf,
  takesText,
  type UiElement,
} from '../../../language/element/element.ts';
import { findAll } from '../../../language/element/match.ts';
import { cssOf } from '../../../language/element/selector.ts';
import { ElementTree } from '../../../language/element/tree.ts';
import { fixedIdGlob } from '../../../language/element/ranking/volatility.ts';
import type { Step } from '../../../language/steps/step.ts';
import { asLiteral } from '../../../language/steps/schema/tokens.ts';
import { ref } from '../author/moves.ts';
import { SCREEN_FORMAT } from '../author/prompts.ts';
import type { Model } from '../../../services/model/model.ts';
import { isInApp } from '../author/bounds.ts';
import { isInteractive, type Pilot } from '../../record/index.ts';
import type { Move } from '../../../results/screen-map.ts';

const SAMPLES: Record<string, string> = {
  email: 'qa@example.com',
  number: '1',
  tel: '5550100',
  url: 'https://example.com/',
  date: '2031-04-09',
  time: '09:41',
};

const SYSTEM = `You help a crawler through an app. The message is JSON with one screen. Give a plausible made-up value for each field, and the refs of the controls most worth trying, best first.
${SCREEN_FORMAT}`;
const suggestion = z.strictObject({
  values: z.array(z.strictObject({ ref, text: z.string().max(200) })),
  order: z.array(ref),
});

interface Hints {
  values: Map<UiElement | undefined, string>;
  order: (UiElement | undefined)[];
}

/** `navigation` holds the links and tabs that other screens have tried, and gains this one's. */
export async function movesOn(
  pilot: Pilot,
  navigation: string[],
  hints: (() => Promise<Hints>) | undefined,
): Promise<Move[]> {
  const { target, masker, bindings } = pilot.session;
  const tree = await pilot.read();
  const { values, order } = (await hints?.()) ?? {
    values: new Map<UiElement, string>(),
    order: [],
  };
  const avoid = bindings.bind(target.crawl.avoid);
  const marked = new ElementTree(await pilot.session.app().snapshot({ css: cssOf(avoid) }));
  const avoided = new Set(
    avoid
      .flatMap((selector) => findAll(marked, selector))
      .flatMap((one) => [one, ...marked.descendantsOf(one)])
      .map((one) => one.ref),
  );
  const dialog = tree.elements.findLast(({ role }) => role === 'dialog' || role === 'alertdialog');
  const usable = (dialog ? tree.descendantsOf(dialog) : tree.elements).filter(
    (one) =>
      isInteractive(one, tree) &&
      isEnabled(one) &&
      !avoided.has(one.ref) &&
      staysInApp(one, tree, pilot),
  );
  const selectorOf = (element: UiElement): ReturnType<Pilot['selectorFor']> =>
    pilot.selectorFor({ tree, element });
  // A device has no forms, so all of its screen is one.
  const formOf = (element: UiElement): unknown =>
    tree.snapshot.withinByFrame
      ? tree
      : tree.ancestorsOf(element).find(({ role }) => /^(form|search|dialog)$/.test(role ?? ''));
  const fields = usable.filter(
    (one) => (takesText(one) || one.accepts === 'value') && !('readonly' in one.attributes),
  );
  const configuredFor = (field: UiElement): string | undefined =>
    Object.entries(target.crawl.values).find(([name]) =>
      [field.identifier, ...namesOf(field)].includes(name),
    )?.[1];
  const fill = async (field: UiElement): Promise<Step> => {
    const made = values.get(field) ?? SAMPLES[field.attributes.type ?? ''] ?? 'Test';
    return {
      fill: { into: await selectorOf(field), text: configuredFor(field) ?? asLiteral(made) },
    };
  };
  // A credential is never made up.
  const canFill = (field: UiElement): boolean =>
    configuredFor(field) !== undefined ||
    (!masker.hides(field) &&
      (takesText(field) || Object.hasOwn(SAMPLES, field.attributes.type ?? '')));
  const isButton = (element: UiElement): boolean => element.role === 'button';

  const stepsFor = async (element: UiElement): Promise<Step[]> => {
    const form = formOf(element);
    if (fields.includes(element)) {
      const hasButton =
        form !== undefined && usable.some((one) => isButton(one) && formOf(one) === form);
      return hasButton || !takesText(element) || !canFill(element)
        ? []
        : [await fill(element), { press: 'Enter' }];
    }
    if (element.accepts === 'toggle')
      return [{ setChecked: { sel: await selectorOf(element), checked: !isSelected(element) } }];
    if ((element.accepts && element.accepts !== 'choice') || element.attributes.type === 'file')
      return [];
    const empty = fields.filter(
      (one) =>
        isButton(element) && form && formOf(one) === form && canFill(one) && heldText(one) === '',
    );
    return [...(await Promise.all(empty.map(fill))), { tap: await selectorOf(element) }];
  };

  const rank = (element: UiElement): number =>
    order.includes(element) ? order.indexOf(element) : order.length;
  const [moves, seen]: [Move[], Set<string>] = [[], new Set(navigation)];
  for (const element of usable.toSorted((a, b) => rank(a) - rank(b))) {
    // Of a list's look-alikes, one stands for all.
    const { role, identifier, label, attributes } = element;
    const kind = masker.text(
      [
        role,
        identifier ? (fixedIdGlob(identifier) ?? identifier) : label?.replace(/\d+/g, ''),
        attributes.href?.replace(/\d+/g, ''),
      ].join(' '),
    );
    if (seen.has(kind)) continue;
    seen.add(kind);
    const isLink = role === 'link' || role === 'tab';
    if (isLink) navigation.push(kind);
    const steps = await stepsFor(element).catch(() => []);
    if (steps.length > 0)
      moves.push({
        title: describeElement({ ...element, identifier: label ? null : identifier }, masker.text),
        steps,
        ...(isLink && { isLink }),
      });
  }
  return moves;
}

function staysInApp(
  { attributes: { href } }: UiElement,
  { snapshot }: ElementTree,
  { session }: Pilot,
): boolean {
  const address = href === undefined ? undefined : URL.parse(href, snapshot.url);
  return !address || address.protocol === 'javascript:' || isInApp(session.target, address);
}

export async function askForHints(pilot: Pilot, model: Model, signal: AbortSignal): Promise<Hints> {
  const text = pilot.session.masker.text(
    JSON.stringify({ screen: pilot.screen.look().split('\n') }),
  );
  const reply = await model.ask(
    { system: SYSTEM, messages: [{ role: 'user', text }], schema: suggestion },
    model.timed(signal),
  );
  const elementOf = (name: string): UiElement | undefined => pilot.screen.seenAs(name)?.element;
  return {
    values: new Map(reply.values.map((one) => [elementOf(one.ref), one.text])),
    order: reply.order.map(elementOf),
  };
}
