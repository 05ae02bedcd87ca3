// Steps in few words, for a narrow list. The YAML is one click away.
import { inlineYaml } from '../../core/language/element/inline-yaml.ts';
import { relationsOf, type Selector } from '../../core/language/element/selector.ts';
import {
  type Assertion,
  assertionSelectors,
  openAssertion,
} from '../../core/language/steps/assertion.ts';
import { isMap } from '../../core/language/steps/schema/fields.ts';
import { openStep, type Step, stepSelectors, stepSubject } from '../../core/language/steps/step.ts';

export interface Readable {
  verb: string;
  subject: string;
  /** What is entered or expected. */
  value: string;
}

const RELATIONS: Record<string, string> = {
  equals: '=',
  contains: 'has',
  matches: '~',
  atLeast: '≥',
  atMost: '≤',
};

/** What an assertion with no selector is about. */
const SUBJECT_KEYS = [
  'method',
  'path',
  'pathMatches',
  'url',
  'urlMatches',
  'status',
  'baseline',
  'nameMatches',
  'schema',
];

const words = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');
const plain = (value: unknown): string =>
  typeof value === 'string' && value !== '' ? value : inlineYaml(value);

function selectorWords(selector: Selector | undefined): string {
  if (!selector) return '';
  const {
    id,
    idMatches,
    role,
    label,
    labelMatches,
    text,
    value,
    traits,
    css,
    within,
    near,
    index,
  } = selector;
  const name = selector.name ?? label ?? text ?? value;
  const own = words(
    [id ?? idMatches ?? css ?? []].flat()[0],
    name !== undefined && `“${name}”`,
    labelMatches && `/${labelMatches}/`,
  );
  return words(
    own || role || traits?.join(' '),
    index !== undefined && `[${index}]`,
    within && `in ${selectorWords(within)}`,
    near && `near ${selectorWords(near)}`,
    ...relationsOf(selector).map(
      ([key, other]) => `${key.replace('Of', ' of')} ${selectorWords(other)}`,
    ),
  );
}

export function readableAssertion(entry: Assertion): Readable {
  const { kind, args } = openAssertion(entry);
  const fields = isMap(args) ? args : {};
  const relations = Object.entries(RELATIONS).map(
    ([key, sign]) => key in fields && `${sign} ${plain(fields[key])}`,
  );
  return {
    verb: words(fields.negate === true && 'not', kind),
    subject:
      selectorWords(assertionSelectors(entry)[0]?.selector) ||
      words(...SUBJECT_KEYS.map((key) => key in fields && plain(fields[key]))),
    value: words(...relations),
  };
}

export function readableStep(step: Step): Readable {
  const { dialog, extract } = step;
  const own = readableAction(step);
  const answer =
    dialog && (dialog.text === undefined ? (dialog.accept ? 'OK' : 'Cancel') : `“${dialog.text}”`);
  return {
    ...own,
    value: words(
      own.value,
      answer && `dialog: ${answer}`,
      extract && `→ ${Object.keys(extract).join(', ')}`,
    ),
  };
}

function readableAction(step: Step): Readable {
  const { action: verb, args, definition } = openStep(step);
  const subject = selectorWords(stepSelectors(step)[0]?.selector);
  if (step.name) return { verb, subject: step.name, value: '' };
  if (step.assert) {
    const [first, ...more] = step.assert.map(readableAssertion);
    const kind = first?.verb === 'text' ? '' : first?.verb;
    const value = words(first?.value, more.length > 0 && `+${more.length}`);
    return { verb, subject: words(kind, first?.subject), value };
  }
  if (step.setChecked) return { verb, subject, value: step.setChecked.checked ? 'on' : 'off' };
  if (step.selectOption) {
    return { verb, subject, value: plain(step.selectOption.label ?? step.selectOption.option) };
  }
  if (definition.typed) return { verb, subject, value: plain(definition.typed(args)) };
  if (step.wait?.for) return { verb, subject: `for ${subject}`, value: '' };
  if (step.dragTo) return { verb, subject, value: `→ ${selectorWords(step.dragTo.to)}` };
  if (step.upload) return { verb, subject, value: [step.upload.files].flat().join(', ') };
  if (step.selectText)
    return {
      verb,
      subject,
      value: plain(
        'text' in step.selectText ? step.selectText.text : step.selectText.range.join('–'),
      ),
    };
  if (step.wheel)
    return {
      verb,
      subject,
      value: words(
        step.wheel.by.join(', '),
        step.wheel.times !== undefined && `×${step.wheel.times}`,
      ),
    };
  if (step.press) return { verb, subject, value: stepSubject(step) };
  return { verb, subject: definition.subject?.(args) ?? subject, value: '' };
}
