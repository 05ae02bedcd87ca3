// The terse verbs, as the steps that they stand for.
import { isRef, type Pilot } from '../record/index.ts';
import { isSelected } from '../../language/element/element.ts';
import { UserError } from '../../base/errors.ts';
import type { Selector } from '../../language/element/selector.ts';
import { loadStep } from '../../language/scenario/load.ts';
import { parseSelector } from '../../language/scenario/editing/typed-selector.ts';
import { YamlSource } from '../../language/scenario/yaml-source.ts';
import { isMap, unknownName } from '../../language/steps/schema/fields.ts';
import type { Step } from '../../language/steps/step.ts';
import { unquoted } from './words.ts';
import {
  assertionFor,
  CONDITIONS,
  TEXT_CONDITIONS,
  type Verb,
  VERBS,
} from '../../language/steps/short-forms.ts';

/** A step as it was asked for. What its refs stand for is known only when its turn comes. */
export interface Intent {
  refs: string[];
  /** As of the pilot's last reading. Throws at a stale ref. */
  stepFor(pilot: Pilot): Promise<Step>;
}

export function selectorOf(word: string): Selector {
  const [, key = 'id', text] = /^(?:@|(\w+)=)(.*)$/s.exec(unquoted(word)) ?? [];
  if (text !== undefined) return parseSelector(JSON.stringify({ [key]: text }));
  if (/^\{|:\s/.test(word)) return parseSelector(word);
  throw new UserError(
    `${word} is no ref, @id, label=Text or YAML selector.`,
    `label=${JSON.stringify(word)}`,
  );
}

const sel = (word: string): Selector =>
  isRef(word) ? ({ ref: word } as Selector) : selectorOf(word);

function assertionOf(words: string[]): object {
  const [subject = '', condition = 'exists', ...rest] = words;
  if (subject === 'url' || subject === 'title') {
    if (words.length < 2) throw new UserError(`Say what the ${subject} must contain.`);
    return { [subject]: { contains: words.slice(1).join(' ') } };
  }
  const [named, text] = [sel(subject), rest.join(' ')];
  if (!CONDITIONS.includes(condition))
    throw new UserError(
      unknownName('condition', condition, CONDITIONS),
      'quotes around a label with spaces: label="Add to cart"',
    );
  const takesText = TEXT_CONDITIONS.includes(condition);
  if (takesText !== rest.length > 0)
    throw new UserError(
      takesText
        ? `Say which ${condition === 'count' ? 'count' : 'text'} is expected.`
        : `Nothing may follow "${condition}".`,
    );
  return assertionFor(condition, named, text);
}

interface WordedVerb {
  /** In brackets if it may be left out. The last takes the words that are left. */
  takes: string;
  data(words: string[], isDevice: boolean): unknown;
}

function worded(verb: Verb): WordedVerb {
  const parts = verb.takes.split(' ');
  return {
    takes: verb.takes,
    data(words, isDevice) {
      const given = parts.map((_, at) =>
        words.slice(at, at === parts.length - 1 ? undefined : at + 1).join(' '),
      );
      const [named] = given.filter((_, at) => parts[at]?.includes('SEL'));
      const [text = ''] = given.filter((_, at) => !parts[at]?.includes('SEL'));
      const step = verb.step(named ? sel(named) : undefined, text);
      return isDevice && step.navigate ? { openUrl: step.navigate } : step;
    },
  };
}

const WORDED: Record<string, WordedVerb> = {
  ...Object.fromEntries(VERBS.map((verb) => [verb.verb, worded(verb)])),
  wait: {
    takes: 'SEL [CONDITION]',
    data: (words) => ({
      wait: words.length === 1 ? { for: sel(words.join()) } : { until: assertionOf(words) },
    }),
  },
  assert: { takes: 'SEL [CONDITION]', data: (words) => ({ assert: [assertionOf(words)] }) },
  do: {
    takes: 'YAML',
    data(words) {
      const { value, problems } = new YamlSource(words.join(' '), 'step');
      if (problems[0]) throw new UserError(problems[0].message);
      return Array.isArray(value) && value.length === 1 ? (value[0] as unknown) : value;
    },
  },
};

export const STEP_VERBS = Object.keys(WORDED);

/** Throws unless it is a sound step. */
export function intentOf(
  [name = '', ...words]: string[],
  isDevice: boolean,
  timeout?: number,
): Intent {
  const verb = Object.hasOwn(WORDED, name) ? WORDED[name] : undefined;
  if (!verb) throw new UserError(unknownName('step', name, STEP_VERBS));
  const needed = verb.takes.split(' ').filter((part) => /^\w/.test(part));
  if (words.length < needed.length || (verb.takes === '' && words.length > 0))
    throw new UserError(`It is written: ${name} ${verb.takes}`.trim());
  const data = verb.data(words, isDevice);
  const build = (selectorFor: (ref: string) => Selector): Step => {
    const filled = withRefs(data, selectorFor) as Step;
    const { step, problems } = loadStep(
      JSON.stringify(timeout === undefined ? filled : { ...filled, timeout }),
    );
    if (!step) throw new UserError(problems.map(({ message }) => message).join('\n'));
    if (step.explore) throw new UserError('An `explore` step needs a model.', 'reins explore');
    return step;
  };
  const refs: string[] = [];
  build((ref) => ({ id: String(refs.push(ref)) }));

  const [isCheck, condition] = [name === 'assert' || name === 'wait', words[1] ?? ''];
  return {
    refs,
    async stepFor(pilot) {
      const selectors = new Map<string, Selector>();
      for (const ref of refs) {
        const seen = pilot.seenAs(ref, isCheck && condition === 'gone');
        const selector = await pilot.selectorFor(
          seen,
          isCheck && ['text', 'contains'].includes(condition),
        );
        selectors.set(ref, selector);
        // A box is then as it was meant to be, whatever a replay finds.
        if (name === 'tap' && seen.element.accepts === 'toggle')
          return {
            setChecked: { sel: selector, checked: !isSelected(seen.element) },
            ...(timeout !== undefined && { timeout }),
          };
      }
      return build((ref) => selectors.get(ref) ?? {});
    },
  };
}

function withRefs(value: unknown, selectorFor: (ref: string) => Selector): unknown {
  if (Array.isArray(value)) return value.map((item) => withRefs(item, selectorFor));
  if (!isMap(value)) return value;
  const entries = Object.entries(value).flatMap(([key, item]): [string, unknown][] =>
    key === 'ref' && typeof item === 'string' && isRef(item)
      ? Object.entries(selectorFor(item))
      : [[key, withRefs(item, selectorFor)]],
  );
  return Object.fromEntries(entries);
}
