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
import { contract, drift, message } from '../../features/api/steps/assertions.ts';
import { event, request, requestSequence, responseSchema } from './assertions/network.ts';
import { golden, visual } from './assertions/stored.ts';
import { count, exists, intact } from './assertions/presence.ts';
import { disabled, enabled, focused, selected, visible } from './assertions/state.ts';
import { type AssertionDefinition, type SelectorSite, under } from './definition.ts';
import { text as plainText } from './schema/fields.ts';
import { keyedEntry } from './schema/keyed-entry.ts';

export const ASSERTIONS = {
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
  contract,
  message,
  drift,
  visual,
  golden,
  clipboard,
  intact,
  compare,
} satisfies Record<string, AssertionDefinition>;

export type AssertionKind = keyof typeof ASSERTIONS;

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
