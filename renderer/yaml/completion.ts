import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { kindOf } from '../../core/language/element/describe.ts';
import { inlineYaml } from '../../core/language/element/inline-yaml.ts';
import { scenarioShape } from '../../core/language/scenario/file-schema.ts';
import { ASSERTIONS } from '../../core/language/steps/assertion.ts';
import { SELECTOR_KEYS } from '../../core/language/steps/schema/selector-schema.ts';
import { stepOptions } from '../../core/language/steps/schema/step-options.ts';
import { STEPS } from '../../core/language/steps/step.ts';
import { useInspector } from '../inspector/store.ts';

type Definitions = Record<string, { description: string; example: string }>;

const SCENARIO_KEYS = Object.keys(scenarioShape);
const STEP_OPTIONS = Object.keys(stepOptions.shape);
const asKey = (label: string): Completion => ({ label, apply: `${label}: ` });

function entryKeys(definitions: Definitions): Completion[] {
  return Object.entries(definitions).map(([name, { description, example }]) => ({
    ...asKey(name),
    info: `${description}\n\n${name}: ${example}`,
  }));
}

/** The keys that the entry's own example and description name, then those of a selector. */
function argumentKeys(line: string): Completion[] {
  const definition = ({ ...STEPS, ...ASSERTIONS } as Definitions)[/(\w+):/.exec(line)?.[1] ?? ''];
  const told = `${definition?.example} ${definition?.description}`;
  const own = told.match(/\w+(?=:)|(?<=`)[a-z]\w+(?=`)/g) ?? [];
  const comparisons = own.some((key) => /equals|contains|matches/.test(key))
    ? ['equals', 'contains', 'matches']
    : [];
  return [...new Set([...own, ...comparisons, ...SELECTOR_KEYS])].map(asKey);
}

function idsOnScreen(): Completion[] {
  const elements = useInspector.getState().tree?.elements ?? [];
  const named = Map.groupBy(elements, ({ identifier }) => identifier);
  return [...named].flatMap(([id, [first]]) =>
    id && first ? [{ label: id, apply: inlineYaml(id), detail: kindOf(first) }] : [],
  );
}

/** The key of the block that holds this position, such as `steps`. */
function enclosingKey({ state, pos }: CompletionContext, column: number): string | undefined {
  for (let number = state.doc.lineAt(pos).number - 1; number > 0; number--) {
    const [, indent, key] = /^([\s-]*)(\w+):\s*(#.*)?$/.exec(state.doc.line(number).text) ?? [];
    if (indent !== undefined && indent.length < column) return key;
  }
  return undefined;
}

function keysAtLineStart(context: CompletionContext, indent: string): Completion[] {
  const block = enclosingKey(context, indent.length);
  if (block === 'assert' || block === 'expect') return entryKeys(ASSERTIONS);
  if (['steps', 'setup', 'then', 'else'].includes(block ?? ''))
    return indent.includes('-') ? entryKeys(STEPS) : STEP_OPTIONS.map(asKey);
  return block && block !== 'scenarios' ? argumentKeys(`${block}:`) : SCENARIO_KEYS.map(asKey);
}

export function complete(context: CompletionContext): CompletionResult | null {
  const word = context.matchBefore(/[\w.-]*/)!;
  const line = context.state.doc.lineAt(context.pos);
  const before = line.text.slice(0, word.from - line.from);
  const offer = (options: Completion[]): CompletionResult => ({
    from: word.from,
    options,
    validFor: /^[\w.-]*$/,
  });

  if (/\bid:\s+$/.test(before)) return offer(idsOnScreen());
  if (!context.explicit && !/^\w/.test(word.text)) return null;
  if (/^[\s-]*$/.test(before)) return offer(keysAtLineStart(context, before));
  return /\{(.*,)?\s*$/.test(before) ? offer(argumentKeys(before)) : null;
}
