// Selenium's variables. A scenario's are text, so one whose type a script needs is also kept as JSON.
import { asLiteral, secretToken } from '../../../../language/steps/schema/tokens.ts';
import { type Entry, giveUp, setVariable } from '../conversion.ts';
import { PageScript } from '../page-script.ts';
import { type Command, isOff, type Project } from './words.ts';

const REFERENCE = /\$\{([^{}\n]*)\}/;
const SETS_ANY_TYPE =
  /^(execute(Async)?Script|forEach|store(Json|ElementCount|XpathCount|Attribute))$/;
const IS_SCRIPT = /^(execute(Async)?Script|runScript|if|elseIf|while|repeatIf)$/;

const tokenOf = (name: string): string => `\${vars.${name}}`;
const jsonOf = (name: string): string => `${name}-json`;

/** One after another, as Selenium does it, so no spelling gives a backslash and an `n`. */
const unescaped = (text: string): string =>
  text.replaceAll('\\\\', '\\').replaceAll('\\r', '\r').replaceAll('\\n', '\n');

/** The IDE has moved the name from one field to the other. */
export function nameSetBy({ command, target, value }: Command): string {
  if (/^store(Title|WindowHandle)$/.test(command)) return value || target;
  return command.startsWith('store') || SETS_ANY_TYPE.test(command) ? value : '';
}

export class Variables {
  readonly #known: Set<string>;
  readonly #anyType: Set<string>;
  readonly #scripted: Set<string>;

  constructor({ tests }: Project) {
    const all = tests.flatMap(({ commands }) => commands).filter((one) => !isOff(one));
    this.#known = new Set(all.map(nameSetBy).filter(Boolean));
    this.#anyType = new Set(all.filter((one) => SETS_ANY_TYPE.test(one.command)).map(nameSetBy));
    this.#scripted = new Set(
      all.flatMap(({ command, target }) => {
        if (command === 'forEach') return target.trim();
        return IS_SCRIPT.test(command) ? target.split(REFERENCE).filter((_, at) => at % 2) : [];
      }),
    );
  }

  isSet(name: string): boolean {
    return this.#known.has(name);
  }

  isText(name: string): boolean {
    return this.isSet(name) && !this.#anyType.has(name);
  }

  /** As a scenario spells it. A name that nothing sets stays as it is written. */
  text(written: string): string {
    const parts = this.#split(written, (name) => {
      if (name === 'nbsp') return '\u00a0';
      if (name.startsWith('env:')) return secretToken(name.slice('env:'.length));
      if (this.isSet(name)) return tokenOf(name);
      return this.isSet(name.replace(/[.[].*/, ''))
        ? giveUp('A variable is text, and has no parts.')
        : undefined;
    });
    if (parts.some((part, at) => at % 2 === 0 && part.endsWith('$') && parts[at + 1]?.[0] === '$'))
      giveUp('A $ before a variable cannot be written.');
    return parts.map((part, at) => (at % 2 ? part : asLiteral(part))).join('');
  }

  /** The source, which reads each variable from the script's `args`. */
  source(written: string, script: PageScript): string {
    return this.#split(written, (name) => {
      if (name.startsWith('env:')) return script.arg(name, this.text(`\${${name}}`));
      if (!this.isSet(name)) return undefined;
      return this.#keepsJson(name)
        ? `JSON.parse(${script.arg(name, tokenOf(jsonOf(name)))})`
        : script.arg(name, tokenOf(name));
    }).join('');
  }

  /** Steps that set it to what the expression gives, at the script's end. */
  compute(name: string, script: PageScript, expression: string): Entry[] {
    script.add(`const result = ${expression};`);
    if (!this.#keepsJson(name)) return [script.add('return String(result ?? null);').step(name)];
    script.add('return { text: String(result ?? null), json: JSON.stringify(result ?? null) };');
    const extract = [
      { var: name, path: 'text' },
      { var: jsonOf(name), path: 'json' },
    ];
    return [script.step(jsonOf(name)), { parseJson: { from: tokenOf(jsonOf(name)), extract } }];
  }

  /** Steps that set it to a scenario's text. */
  set(name: string, text: string): Entry[] {
    const script = new PageScript();
    const step = /(?<!\$)\$\{/.test(text)
      ? script.add(script.arg('text', text)).step(name)
      : setVariable(name, JSON.stringify(text));
    return [step, ...this.afterText(name)];
  }

  /** What follows a step that has set it to a text. */
  afterText(name: string): Entry[] {
    if (!this.#keepsJson(name)) return [];
    const script = new PageScript();
    return [script.add(`JSON.stringify(${script.arg(name, tokenOf(name))})`).step(jsonOf(name))];
  }

  #keepsJson(name: string): boolean {
    return this.#anyType.has(name) && this.#scripted.has(name);
  }

  /** Runs of text at the even places, and at the odd ones what `spell` makes of each name. */
  #split(written: string, spell: (name: string) => string | undefined): string[] {
    const parts = [''];
    for (const [at, part] of written.trim().split(REFERENCE).entries()) {
      const spelled = at % 2 ? spell(part) : undefined;
      if (spelled !== undefined) parts.push(spelled, '');
      else parts.push(parts.pop() + (at % 2 ? `\${${part}}` : unescaped(part)));
    }
    return parts;
  }
}
