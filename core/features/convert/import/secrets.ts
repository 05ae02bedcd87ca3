// Takes the passwords that a source types out of its draft, and out of all that is said about it.
import { credentialWord } from '../../../language/element/credential.ts';
import { escapeRegex } from '../../../language/element/patterns.ts';
import type { Selector } from '../../../language/element/selector.ts';
import { SHORTEST_SAFE_SECRET } from '../../../engine/evidence/masking/secret-patterns.ts';
import { isMap } from '../../../language/steps/schema/fields.ts';
import {
  asLiteral,
  mapFields,
  partsOf,
  secretToken,
} from '../../../language/steps/schema/tokens.ts';
import type { Environment } from '../../../project/project.ts';
import { type Draft, type Entry, NESTED } from './conversion.ts';

/** A shorter value stands in other fields by chance. */
const SHORTEST_REPEATED = 4;
/** These come from the app's code or are the scenario's own words. */
const NO_TEXT = ['css', 'id', 'idMatches', 'role', 'component', 'var', 'path', 'keys', 'script'];
const STRING_LITERAL = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\.)*`/g;

/** A value under a name in a script or in JSON, and the password in an address. */
const NAMED_VALUE = /(?<![\w-])([\w-]+)["']?\s*[:=]\s*(["'])([^"'\\\n]+)\2/g;
const USER_INFO = /^(https?:\/\/[^/:@]*:)([^/]+)@/i;

type Step = Exclude<Entry, string>;

/** The names of what a CSS selector or an XPath ends at, and not of the form around it. */
export function namesInPath(path: string): string[] {
  const parts = path.match(/(?:\[(?:"[^"]*"|'[^']*'|[^\]])*\]|[^\s>+~/[])+/g);
  return parts?.at(-1)?.split(/[[\]#.="'@]+/) ?? [];
}

function namesOf(selector: Selector): string[] {
  const { id, idMatches, name, label, labelMatches, text, css = '', ...others } = selector;
  const own = [id, idMatches, name, label, labelMatches, text].flat().filter(Boolean) as string[];
  // A field with no words of its own is known by its caption.
  const captions = Object.entries(own.length > 0 ? {} : others).flatMap(([key, caption]) =>
    ['near', 'below', 'rightOf'].includes(key) ? namesOf(caption as Selector) : [],
  );
  return [...own, ...namesInPath(css), ...captions];
}

/** One that no text holds by chance, unlike `admin` or `password`. */
const isTelling = (value: string): boolean =>
  value.length >= SHORTEST_SAFE_SECRET && !/^\p{L}+$/u.test(value);

export class Secrets {
  /** By name. */
  readonly values = new Map<string, string>();
  readonly #known: Environment;
  /** The placeholders that are typed into a credential's field, each with that field's word. */
  readonly #carriers = new Map<string, string>();

  /** `known` has the names that are taken, and gets each new one. */
  constructor(known: Environment = {}) {
    this.#known = known;
  }

  /** A scenario's text for a field or a variable with these names. A credential's becomes a secret. */
  spell(text: string, names: string[]): string {
    const word = names.map(credentialWord).find(Boolean);
    if (!word) return text;
    return partsOf(text)
      .map((part) => {
        if (typeof part === 'string')
          return part.trim() ? secretToken(this.#nameFor(part, word)) : part;
        this.#carriers.set(`${part.namespace}.${part.name}`, word);
        return `\${${part.namespace}.${part.name}}`;
      })
      .join('');
  }

  /** A comment, a quote or a message, with the name in place of each value. */
  conceal(prose: string): string {
    return this.#longestFirst().reduce((text, [name, value]) => {
      const spellings = [value, JSON.stringify(value).slice(1, -1), value.replaceAll("'", "''")]
        .flatMap((one) => [one, asLiteral(one)])
        .map(escapeRegex)
        .join('|');
      const pattern = isTelling(value) ? spellings : `(?<![\\w<])(?:${spellings})(?!\\w)`;
      return text.replace(new RegExp(pattern, 'g'), `<${name}>`);
    }, prose);
  }

  takeFrom(draft: Draft): void {
    const { components = {}, scenarios } = draft;
    const lists = [
      ...Object.values(components).map(({ steps }) => steps),
      ...scenarios.flatMap(({ setup = [], steps, cleanup = [] }) => [
        setup,
        steps,
        ...cleanup.map((one) => one.steps),
      ]),
    ];
    const all = [...new Set(lists.flatMap((list) => stepsIn(list)))];
    for (const list of lists) this.#spellTyped(stepsIn(list, components));
    all.forEach((step) => this.#spellEmbedded(step));
    // A value may pass through several params and variables before it is typed.
    for (let traced = -1; traced < this.#carriers.size;) {
      traced = this.#carriers.size;
      all.forEach((step) => this.#spellGiven(step));
    }
    for (const scenario of scenarios) {
      const rows = scenario.data as Record<string, string>[] | undefined;
      for (const row of rows ?? []) this.#spellValues(row, 'row');
    }
    all.forEach((step) => this.#spellRepeats(step));
    for (const list of [...lists, ...all.flatMap(listsIn)])
      for (const [at, entry] of list.entries())
        if (typeof entry === 'string') list[at] = this.conceal(entry);
  }

  #nameFor(value: string, word: string): string {
    const stem = /^(pwd?|passwd)$|password$/.test(word)
      ? 'PASSWORD'
      : word.toUpperCase().replace(' ', '_').replace(/^\d/, '_$&');
    let name = this.values.entries().find(([, held]) => held === value)?.[0] ?? stem;
    for (let count = 2; name in this.#known && this.#known[name] !== value; count++)
      name = `${stem}_${count}`;
    this.values.set(name, (this.#known[name] = value));
    return name;
  }

  #longestFirst(): [name: string, value: string][] {
    return [...this.values].sort((a, b) => b[1].length - a[1].length);
  }

  #spellTyped(steps: Step[]): void {
    let focus: string[] = [];
    for (const { tap, doubleTap, longPress, tapPoint, manual, press, fill, type } of steps) {
      const typed = (fill ?? type) as { into?: Selector; text: string } | undefined;
      const touched = typed?.into ?? tap ?? doubleTap ?? (isMap(longPress) && longPress.sel);
      if (touched) focus = namesOf(touched);
      else if (isMap(manual)) focus = [String(manual.label)];
      else if (tapPoint || press === 'Tab') focus = [];
      if (typed) typed.text = this.spell(typed.text, focus);
    }
  }

  #spellEmbedded(step: Step): void {
    if (typeof step.navigate === 'string')
      step.navigate = step.navigate.replace(
        USER_INFO,
        (_all, user: string, password: string) => `${user}${this.spell(password, ['password'])}@`,
      );
    const spellNamed = (text: string): string =>
      text.replace(
        NAMED_VALUE,
        (all, name: string, quote: string, value: string) =>
          all.slice(0, -value.length - 1) + this.spell(value, [name]) + quote,
      );
    if (!isMap(step.eval)) return;
    // A script gets its secrets as arguments, once all are known.
    spellNamed(String(step.eval.script));
    step.eval.args &&= mapFields(step.eval.args, spellNamed);
  }

  #spellValue(text: string, namespace: string, name: string): string {
    return this.spell(text, [this.#carriers.get(`${namespace}.${name}`) ?? name]);
  }

  #spellValues(values: Record<string, string>, namespace: string): void {
    for (const [name, text] of Object.entries(values))
      values[name] = this.#spellValue(text, namespace, name);
  }

  #spellGiven(step: Step): void {
    const {
      use,
      parseJson,
      eval: copy,
    } = step as {
      eval?: { script: string; args: { text: string }; into: { var: string } };
      use?: { with?: Record<string, string> };
      parseJson?: { from: string; extract: { var: string }[] };
    };
    this.#spellValues(use?.with ?? {}, 'params');
    if (copy?.script === 'args.text')
      copy.args.text = this.#spellValue(copy.args.text, 'vars', copy.into.var);
    const name = parseJson?.extract[0]?.var;
    if (!name || !/^".*"$/s.test(parseJson.from)) return;
    const text = JSON.parse(parseJson.from) as string;
    const spelled = this.#spellValue(text, 'vars', name);
    if (spelled === text) return;
    // A value that JSON would escape cannot stand between its quotes.
    if (parseJson.from === `"${text}"`) parseJson.from = `"${spelled}"`;
    else {
      delete step.parseJson;
      step.eval = { script: 'args.text', args: { text: spelled }, into: { var: name } };
    }
  }

  /** Wherever else the source has the value, as in a check of the field or in an address. */
  #spellRepeats(step: Step): void {
    const { manual, eval: script } = step;
    if (isMap(script)) this.#spellScript(script);
    for (const [key, args] of Object.entries(step)) {
      if (isMap(args) && NESTED.some((list) => list in args))
        args.condition &&= mapFields(args.condition, (text, keys) => this.#repeats(text, keys));
      else
        step[key] = mapFields(args, (text, keys) =>
          manual || key === 'from' ? this.conceal(text) : this.#repeats(text, [key, ...keys]),
        );
    }
  }

  #repeats(text: string, keys: string[]): string {
    const key = keys.at(-1) ?? '';
    if (NO_TEXT.includes(key)) return text;
    return this.#longestFirst().reduce((spelled, [name, value]) => {
      const token = secretToken(name);
      if (!isTelling(value))
        return value.length >= SHORTEST_REPEATED &&
          spelled === asLiteral(value) &&
          ['text', 'equals', 'value'].includes(key)
          ? token
          : spelled;
      const spellings = /matches$/i.test(key)
        ? [escapeRegex(value), value]
        : [value, encodeURIComponent(value.toWellFormed())];
      return spellings.reduce((all, one) => all.replaceAll(asLiteral(one), () => token), spelled);
    }, text);
  }

  #spellScript(step: Step): void {
    for (const [name, value] of this.#longestFirst())
      step.script = String(step.script).replace(STRING_LITERAL, (literal) => {
        const [quote, parts] = [literal[0], literal.slice(1, -1).split(value)];
        const isWhole = parts.length === 2 && parts.join('') === '';
        if (isTelling(value) ? parts.length === 1 : !isWhole || value.length < SHORTEST_REPEATED)
          return literal;
        step.args = { ...(step.args as object), [name]: secretToken(name) };
        return isWhole
          ? `args.${name}`
          : `(${parts.map((part) => quote + part + quote).join(` + args.${name} + `)})`;
      });
  }
}

function listsIn(step: Step): Entry[][] {
  return Object.values(step).flatMap((args) =>
    isMap(args) ? NESTED.filter((key) => args[key]).map((key) => args[key] as Entry[]) : [],
  );
}

/** In the order of a run. With `components`, also the steps that each `use` stands for. */
function stepsIn(entries: Entry[], components: Draft['components'] = {}): Step[] {
  return entries.filter(isMap).flatMap((step) => {
    const used = isMap(step.use) ? components[String(step.use.component)]?.steps : undefined;
    // Its own components are walked with it, so one level tells where the focus is.
    return [
      step,
      ...stepsIn(used ?? []),
      ...listsIn(step).flatMap((list) => stepsIn(list, components)),
    ];
  });
}
