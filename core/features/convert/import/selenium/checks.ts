// The commands that read the page. Selenium also sees hidden elements, for which a script must look.
import { collapseSpace } from '../../../../language/element/element.ts';
import type { Selector } from '../../../../language/element/selector.ts';
import { parseJson } from '../../../../language/steps/schema/json.ts';
import { asLiteral } from '../../../../language/steps/schema/tokens.ts';
import { type Entry, giveUp, lost } from '../conversion.ts';
import { PageScript } from '../page-script.ts';
import type { Elements } from './elements.ts';
import { nameSetBy, type Variables } from './variables.ts';
import { type Command, regexOf } from './words.ts';

export interface Parts {
  elements: Elements;
  variables: Variables;
  /** A value for the command's element, which is a secret if that is a credential's field. */
  valueOf(this: void, command: Command): string;
}

const SHOWS = 'element.checkVisibility({ opacityProperty: true, visibilityProperty: true })';
const READINGS = {
  Text: `${SHOWS} ? element.innerText.replace(/\\s+/g, ' ').trim() : ''`,
  Value: "element.value?.toString() ?? element.getAttribute('value')",
  SelectedLabel: 'element.selectedOptions[0]?.text',
};
const STATES = {
  Checked: 'element.checked || element.selected',
  Editable: '!element.disabled && !element.readOnly',
};
const HIDDEN_IN_FRAME = 'In a frame, hidden elements do not count.';

function comparison(
  what: keyof typeof READINGS,
  isNegated: boolean,
  command: Command,
  { elements, variables, valueOf }: Parts,
): Entry {
  const equals = what === 'Value' ? valueOf(command) : collapseSpace(variables.text(command.value));
  // What is hidden has no text.
  const sel = elements.checked(command.target, what === 'Text' && !isNegated && equals !== '');
  if (sel && what !== 'SelectedLabel') {
    const wanted = isNegated ? { matches: `^(?!${regexOf(equals)}$)` } : { equals };
    return { assert: [{ [what.toLowerCase()]: { sel, ...wanted } }] };
  }
  const script = elements.scriptOn(command.target).add(`const seen = ${READINGS[what]};`);
  const fails = `seen ${isNegated ? '===' : '!=='} ${script.arg('equals', equals)}`;
  return script.failIf(fails, '`It is ${JSON.stringify(seen)}`').step();
}

function state(
  what: keyof typeof STATES,
  isNegated: boolean,
  { target }: Command,
  { elements }: Parts,
): Entry {
  const sel = elements.checked(target, false);
  const assertions = (one: Selector): object[] | undefined =>
    ({
      Checked: isNegated
        ? [{ exists: one }, { exists: { traits: ['selected'], within: one, negate: true } }]
        : [{ selected: one }],
      Editable: isNegated
        ? undefined
        : [{ enabled: one }, { attribute: { sel: one, name: 'readonly', absent: true } }],
    })[what];
  const assert = sel && assertions(sel);
  if (assert) return { assert };
  const message = `'It is ${isNegated ? '' : 'not '}${what.toLowerCase()}'`;
  const fails = isNegated ? STATES[what] : `!(${STATES[what]})`;
  return elements.scriptOn(target).failIf(fails, message).step();
}

function presence(isNegated: boolean, { target }: Command, { elements }: Parts): Entry[] {
  const all = elements.all(target);
  if (all && elements.isInFrame)
    return [
      lost(HIDDEN_IN_FRAME),
      { assert: [{ exists: { ...all, negate: isNegated || undefined } }] },
    ];
  if (!isNegated) return [elements.scriptOn(target).step()];
  const script = elements.script();
  return [
    script.failIf(`${script.all(elements.query(target))}.length > 0`, "'It is there'").step(),
  ];
}

/** What is transparent does not show, and only the first match counts. */
function visibility(isNegated: boolean, { target }: Command, { elements }: Parts): Entry[] {
  const all = elements.all(target);
  if (all && elements.isInFrame)
    return [
      lost('In a frame, any match counts as visible unless it is hidden.'),
      { assert: [{ exists: { ...all, negate: isNegated || undefined } }] },
    ];
  const script = elements.script();
  script.add(
    `const [element] = ${script.all(elements.query(target))};`,
    'const hasSize = (one) => (one.offsetWidth !== 0 && one.offsetHeight !== 0) || [...one.children].some(hasSize);',
    `const shows = element && ${SHOWS} && hasSize(element);`,
  );
  const failing = isNegated ? ['shows', "'It shows'"] : ['!shows', "'It does not show'"];
  return [script.failIf(...(failing as [string, string])).step()];
}

export function check(command: Command, parts: Parts): Entry[] | undefined {
  const { command: name, target, value } = command;
  const [, verb, not, written = ''] =
    /^(assert|verify|waitFor)(?:Element)?(Not)?(\w*)$/.exec(name) ?? [];
  if (!verb) return undefined;
  const [what, isNegated, { variables }] = [written.replace('SelectedV', 'V'), !!not, parts];
  const steps = (): Entry | Entry[] => {
    if (name === 'assert' || name === 'verify') {
      const text = variables.isSet(target) ? variables.text(`\${${target}}`) : undefined;
      const compare = { text: text ?? giveUp('Nothing sets it.'), equals: variables.text(value) };
      return { assert: [{ compare }] };
    }
    if (what === 'Title' && !not)
      return { assert: [{ title: { equals: variables.text(target) } }] };
    if (what === 'Text' || what === 'Value' || what === 'SelectedLabel')
      return comparison(what, isNegated, command, parts);
    if (what === 'Checked' || what === 'Editable') return state(what, isNegated, command, parts);
    if (what === 'Present') return presence(isNegated, command, parts);
    if (what === 'Visible') return visibility(isNegated, command, parts);
    return giveUp('No assertion checks this.');
  };
  const entries = [steps()].flat();
  if (isNegated && what === 'SelectedLabel')
    return [
      lost('It does what its name says. selenium-side-runner checks the opposite.'),
      ...entries,
    ];
  if (!name.startsWith('waitForElement')) return entries;
  const timeout = Number(value) / 1000;
  return timeout > 0
    ? entries.map((one) => ({ ...(one as object), timeout }))
    : [lost('Its time limit is no fixed number, so `run.timeout` holds.'), ...entries];
}

function runScript(command: Command, { elements, variables }: Parts): Entry[] {
  const { command: name, target } = command;
  const variable = nameSetBy(command);
  const constant = /^return\s+(["'])([^"'\\$]*)\1;?$/.exec(target.trim())?.[2];
  if (variable && constant !== undefined) return variables.set(variable, constant);
  const script = elements.script();
  const source = variables.source(target, script);
  // The IDE's asynchronous script is a promise, whose rejection is also its result.
  const body =
    name === 'executeAsyncScript' && !/^return\b/.test(source)
      ? `return ${source.replace(/;$/, '')}.catch((error) => error);`
      : source;
  return variable
    ? variables.compute(variable, script, `await (async () => {\n${body}\n})()`)
    : [script.add(body).step()];
}

export function store(command: Command, parts: Parts): Entry[] | undefined {
  const [{ command: name, target }, { elements, variables }] = [command, parts];
  const variable = nameSetBy(command);
  switch (name) {
    case 'runScript':
    case 'executeScript':
    case 'executeAsyncScript':
      return runScript(command, parts);
    case 'store':
      return variables.set(variable, variables.text(target));
    case 'storeJson': {
      const [script, json] = [new PageScript(), variables.text(target)];
      if (!json.includes('${') && parseJson(json) === undefined) giveUp('It is not JSON.');
      return variables.compute(variable, script, `JSON.parse(${script.arg('json', json)})`);
    }
    case 'storeTitle':
      return variables.compute(variable, new PageScript(), 'document.title');
    case 'storeElementCount':
    case 'storeXpathCount': {
      const script = elements.script();
      return variables.compute(variable, script, `${script.all(elements.query(target))}.length`);
    }
    case 'storeAttribute': {
      const [, locator = '', attribute] = /^(.*)@([^@]*)$/s.exec(target) ?? [];
      const script = elements.scriptOn(locator);
      const given = script.arg('attribute', asLiteral(attribute));
      // WebDriver prefers the property, so an address is whole and a value is the present one.
      script.add(`const held = element[${given}];`);
      const reading = `typeof held === 'boolean' ? (held ? 'true' : null) : /string|number/.test(typeof held) ? String(held) : element.getAttribute(${given})`;
      return variables.compute(variable, script, reading);
    }
    case 'storeText':
    case 'storeValue': {
      const what = name === 'storeText' ? 'Text' : 'Value';
      const sel = elements.checked(target, what === 'Text');
      if (!sel) return variables.compute(variable, elements.scriptOn(target), READINGS[what]);
      const extract = { [variable]: { sel, prop: what.toLowerCase() } };
      return [{ wait: { for: sel }, extract }, ...variables.afterText(variable)];
    }
    default:
      return undefined;
  }
}
