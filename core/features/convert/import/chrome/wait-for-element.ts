// `waitForElement` counts the matches of its first selector that has any, hidden ones too.
import type { Selector } from '../../../../language/element/selector.ts';
import { asLiteral } from '../../../../language/steps/schema/tokens.ts';
import { type Entry, giveUp, lost } from '../conversion.ts';
import { PageScript } from '../page-script.ts';
import { first } from '../web-selectors.ts';
import { type Chain, type Command, isStructural, matchesOf } from './words.ts';

const HOLDS = `const holds = (seen, wanted) =>
  seen instanceof Object && wanted instanceof Object
    ? Object.keys(wanted).every((key) => holds(seen[key], wanted[key]))
    : seen === wanted;`;

function byScript(step: Command, chains: Chain[]): Entry {
  const { count = 1, operator = '>=', visible = true, attributes, properties } = step;
  const script = new PageScript();
  script.add(`const found = ${matchesOf(chains, script)};`, ...(properties ? [HOLDS] : []));
  const tests = [
    `found.length ${operator} ${count}`,
    attributes &&
      `found.every((one) => Object.entries(${script.arg('attributes', asLiteral(attributes))}).every(([name, value]) => one.getAttribute(name) === value))`,
    properties && `found.every((one) => holds(one, ${script.arg('properties', properties)}))`,
  ].filter(Boolean);
  const all = tests.join('\n  && ');
  const readings = [
    attributes && 'Object.keys(args.attributes).map((name) => one.getAttribute(name))',
    properties && 'Object.keys(args.properties).map((name) => one[name])',
  ].filter(Boolean);
  const seen = readings[0]
    ? `: \${found.map((one) => ${readings.join(" + ',' + ")}).join('; ')}`
    : '';
  return script.failIf(visible ? `!(${all})` : all, `\`Found \${found.length}${seen}\``).step();
}

function detailsOf({ attributes = {}, properties = {} }: Command, sel: Selector): object[] {
  return [
    ...Object.entries(attributes).map(([name, equals]) => ({
      attribute: { sel, ...asLiteral({ name, equals }) },
    })),
    ...Object.entries(properties).map(([name, equals]) => {
      if (name === 'value') return { value: { sel, equals } };
      if (name === 'innerText' || name === 'textContent') return { text: { sel, equals } };
      if (name === 'disabled') return equals ? { disabled: sel } : { enabled: sel };
      if (name === 'checked')
        return equals
          ? { selected: sel }
          : { exists: { traits: ['selected'], within: sel, negate: true } };
      return giveUp(`No assertion reads the property ${name}.`);
    }),
  ];
}

function byAssertions(step: Command, sel: Selector): Entry[] {
  const { count = 1, operator = '>=', visible = true } = step;
  const details = detailsOf(step, operator === '>=' ? first(sel) : sel);
  if (details.length > 0 && (count !== 1 || !visible || operator === '<='))
    giveUp('An assertion on properties takes one element, which is there.');
  const counting = (bound: object): object => ({ count: { sel, ...bound } });
  if (visible && operator === '>=' && count === 1)
    return details.length > 0
      ? [lost('Of several matches, only the first is checked.'), { assert: details }]
      : [{ assert: [{ exists: sel }] }];
  if (visible) {
    const bound = { '>=': 'atLeast', '<=': 'atMost', '==': 'equals' }[operator];
    return [{ assert: [counting({ [bound]: count }), ...details] }];
  }
  // `visible: false` turns the whole condition round.
  if (operator === '==' && count > 0) giveUp('No assertion says that a count differs.');
  const isAbsence = operator === '>=' && count === 1;
  const bound = operator === '>=' ? { atMost: count - 1 } : { atLeast: count + 1 };
  return [{ assert: [isAbsence ? { exists: { ...sel, negate: true } } : counting(bound)] }];
}

/** The properties are spelled as in a scenario. A script cannot look into a frame. */
export function waitForElement(
  step: Command,
  selectorOf: (chain: Chain) => Selector | undefined,
  isInFrame: boolean,
): Entry[] {
  const { selectors = [], count = 1, operator = '>=', visible = true } = step;
  const marked = selectors.filter(isStructural);
  const scripted = isInFrame ? [] : marked;
  const others = selectors.filter((chain) => !scripted.includes(chain));
  const hasDetails = Boolean(step.attributes ?? step.properties);
  const isAbsence =
    !hasDetails && (visible ? operator !== '>=' && count === 0 : operator === '>=' && count === 1);
  const asserted = (chains: Chain[]): Entry[] => {
    const [chain] = chains.filter(selectorOf);
    const sel = (chain && selectorOf(chain)) ?? giveUp('None of its selectors has an equivalent.');
    return [
      ...(chain?.at(-1)?.startsWith('aria/') ? [] : [lost('Hidden elements do not count.')]),
      ...(sel.label && !sel.role && !isAbsence && (count > 1 || operator !== '>=')
        ? [lost('Chrome also counts a cell or a row that takes this name from what it holds.')]
        : []),
      ...byAssertions(step, sel),
    ];
  };
  if (others.length === 0 && scripted.length > 0) return [byScript(step, scripted)];
  if (isAbsence && others.length > 0)
    return [
      ...others.flatMap((chain) =>
        selectorOf(chain) ? asserted([chain]) : [lost(`The selector ${chain.join(' ')}.`)],
      ),
      ...(scripted.length > 0 ? [byScript(step, scripted)] : []),
    ];
  const alone = selectors.length > 1 ? [lost('Only one of its selectors is tried.')] : [];
  // By its words, a check of the words would find whichever element has them.
  if (
    scripted.length > 0 &&
    (hasDetails || selectors[0] === scripted[0] || !others.some(selectorOf))
  )
    return [lost('Its selectors by name and by text are not tried.'), byScript(step, scripted)];
  return [...alone, ...asserted(hasDetails ? [...marked, ...others] : others)];
}
