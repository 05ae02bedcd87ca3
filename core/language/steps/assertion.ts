import type { z } from 'zod';
import type { Capability } from './capabilities.ts';
import {
  attribute,
  clipboard,
  compare,
  download,
  label,
  text,
  title,
  url,
  value,
} from './assertions/content.ts';
import { event, request, requestSequence, responseSchema } from './assertions/network.ts';
import { golden, visual } from './assertions/stored.ts';
import { count, exists, intact } from './assertions/presence.ts';
import { disabled, enabled, focused, selected, visible } from './assertions/state.ts';
import { type AssertionDefinition, type SelectorSite, under } from './definition.ts';
import { text as plainText } from './schema/fields.ts';
import { keyedEntry } from './schema/keyed-entry.ts';

const OWN_ASSERTIONS = {
  exists,
  value,
  label,
  text,
  count,
  enabled,
  disabled,
  selected,
  visible,
  focused,
  attribute,
  url,
  title,
  download,
  request,
  requestSequence,
  event,
  responseSchema,
  visual,
  golden,
  clipboard,
  intact,
  compare,
} satisfies Record<string, AssertionDefinition>;

/** A feature declares its assertions here, and adds them with `addAssertions`. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface AddedAssertions {}

export const ASSERTIONS = OWN_ASSERTIONS as typeof OWN_ASSERTIONS &
  Pick<AddedAssertions, keyof AddedAssertions>;
export type AssertionKind = keyof typeof ASSERTIONS;
export type OwnAssertionKind = keyof typeof OWN_ASSERTIONS;

/** Before the first file is read. */
export function addAssertions(assertions: Partial<AddedAssertions>): void {
  Object.assign(ASSERTIONS, assertions);
}

/** As written: one kind with its arguments, such as `{ url: { contains: '/cart' } }`. */
export type Assertion = {
  [Kind in AssertionKind]?: z.output<(typeof ASSERTIONS)[Kind]['schema']>;
} & { from?: string };

export const assertion: z.ZodType<Assertion> = keyedEntry({
  noun: 'assertion',
  example: 'exists: { label: Thank you }',
  definitions: ASSERTIONS,
  options: { from: plainText.optional() },
  reserved: [],
});

export function openAssertion(entry: Assertion): {
  kind: AssertionKind;
  args: unknown;
  definition: AssertionDefinition;
} {
  const kind = Object.keys(entry).find((key) => Object.hasOwn(ASSERTIONS, key)) as AssertionKind;
  return { kind, args: entry[kind], definition: ASSERTIONS[kind] };
}

export function assertionSelectors(entry: Assertion): SelectorSite[] {
  const { kind, args, definition } = openAssertion(entry);
  return under([kind], definition.selectors?.(args) ?? []);
}

export function assertionNeeds(entry: Assertion): Capability[] {
  const { args, definition } = openAssertion(entry);
  return definition.needs?.(args) ?? [];
}
