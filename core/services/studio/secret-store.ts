import { type Conceal, REDACTED } from '../../language/element/describe.ts';
import { credentialWord, holdsCredential } from '../../language/element/credential.ts';
import { blankElement, type UiElement } from '../../language/element/element.ts';
import { relationsOf, type Selector } from '../../language/element/selector.ts';
import type { Masker } from '../../engine/evidence/masking/masker.ts';
import { SHORTEST_SAFE_SECRET } from '../../engine/evidence/masking/secret-patterns.ts';
import { asLiteral, secretToken } from '../../language/steps/schema/tokens.ts';

/** A shorter text would also be found inside other words. */
const SHORTEST_STAND_IN = 4;

/** The secrets that a recording knows by name. Their values stay in memory. */
export class SecretStore {
  /** Typed or given by the user. */
  readonly held = new Map<string, string>();
  /** Declared in the config and set in the environment. */
  fromEnvironment = new Map<string, string>();
  /** The names that the config declares. Other flows use them, whether or not they have a value here. */
  declared: string[] = [];
  readonly #masker: () => Masker;

  /** Text in the live app that will differ in each run, with how a scenario spells it. */
  readonly #standIns = new Map<string, string>();
  /** A name is given again at each key, and may have been declared in between. */
  readonly #made = new Set<string>();
  /** The new secret that was last typed, and the field as it was then. */
  #latest: { name: string; field: UiElement } | undefined;

  constructor(masker: () => Masker) {
    this.#masker = masker;
  }

  /** The name of the secret with this value, which is added if it is new. */
  nameFor(value: string, field: UiElement): { name: string; isNew: boolean } {
    const all = this.#all();
    const known = all.entries().find(([, held]) => held === value)?.[0];
    if (known) return { name: known, isNew: false };
    // A "show password" button changes the field's type, and the user then goes on with the same secret.
    const latest = this.#latest;
    if (
      latest?.field.ref === field.ref &&
      latest.field.attributes.type !== field.attributes.type &&
      this.held.has(latest.name)
    ) {
      this.held.set(latest.name, value);
      return { name: latest.name, isNew: false };
    }
    const wanted = nameOfField(field);
    const isTaken = (name: string): boolean =>
      all.has(name) || (this.declared.includes(name) && !this.#made.has(name));
    let name = wanted;
    for (let count = 2; isTaken(name); count++) name = `${wanted}_${count}`;
    this.held.set(name, value);
    this.#made.add(name);
    this.#latest = { name, field };
    return { name, isNew: true };
  }

  /** Whether what the field holds stays out of the flow. No rule that frees evidence changes that. */
  hides(field: UiElement): boolean {
    return holdsCredential(field) || this.#masker().hides(field);
  }

  standIn(shown: string, spelled: string): void {
    if (shown.length >= SHORTEST_STAND_IN) this.#standIns.set(shown, spelled);
  }

  respellStandIn(before: string, spelled: string): void {
    for (const [shown, known] of this.#standIns)
      if (known === before) this.#standIns.set(shown, spelled);
  }

  forgetStandIns(): void {
    this.#standIns.clear();
  }

  /** Text from the app as a scenario spells it: secrets by their names, and all else literal. */
  phrase(text: string): string {
    const spellings = [...this.#all()]
      .flatMap(([name, value]) => {
        const inForm = new URLSearchParams({ v: value }).toString().slice(2);
        return [value, encodeURIComponent(value.toWellFormed()), inForm].map((spelling) => ({
          name,
          spelling,
        }));
      })
      .filter(({ spelling }) => spelling.length >= SHORTEST_SAFE_SECRET || spelling === text)
      .sort((a, b) => b.spelling.length - a.spelling.length);
    const found = spellings.find(({ spelling }) => text.includes(spelling));
    if (!found) return this.#withStandIns(text);
    const parts = text.split(found.spelling).map((part) => this.phrase(part));
    return parts.join(secretToken(found.name));
  }

  /** Leaves text that holds no secret as it is. */
  readonly conceal: Conceal = (text) =>
    this.phrase(text) === this.#withStandIns(text) && !this.holdsUnnamed(text) ? text : REDACTED;

  /** Whether the text holds a credential that the app made, and that so has no name to go by. */
  holdsUnnamed(text: string): boolean {
    return this.#masker().secretsIn(this.phrase(text)).length > 0;
  }

  /** For what the user gives the app, such as an address: each credential in it gets a name. */
  phraseGiven(text: string): string {
    for (const value of this.#masker().secretsIn(this.phrase(text)))
      this.nameFor(value, { ...blankElement('', null), label: 'Token' });
    return this.phrase(text);
  }

  /** Ids, roles and CSS come from the app's code, so a secret is looked for only in what it shows. */
  phraseSelector(selector: Selector): Selector {
    const { name, label, text, within, near } = selector;
    return {
      ...asLiteral(selector),
      ...(name !== undefined && { name: this.phrase(name) }),
      ...(label !== undefined && { label: this.phrase(label) }),
      ...(text !== undefined && { text: this.phrase(text) }),
      ...(near && { near: this.phraseSelector(near) }),
      ...(within && { within: this.phraseSelector(within) }),
      ...Object.fromEntries(
        relationsOf(selector).map(([key, other]) => [key, this.phraseSelector(other)]),
      ),
    };
  }

  #withStandIns(text: string): string {
    const [shown, spelled] = this.#standIns.entries().find(([value]) => text.includes(value)) ?? [];
    return shown
      ? text
          .split(shown)
          .map((part) => this.#withStandIns(part))
          .join(spelled)
      : asLiteral(text);
  }

  #all(): Map<string, string> {
    return new Map([...this.fromEnvironment, ...this.held]);
  }
}

function nameOfField({ label, identifier, traits }: UiElement): string {
  const word = credentialWord(label) ?? credentialWord(identifier);
  const words = label?.toUpperCase().match(/[A-Z][A-Z0-9]*/g) ?? [];
  // A field that only `redact.labels` names has no such word.
  const isNamed = credentialWord(label) ?? (!word && !traits.includes('secureTextField'));
  if (isNamed && words.length > 0 && words.length <= 2) return words.join('_');
  return word?.toUpperCase().replace(' ', '_').replace(/^\d/, '_$&') ?? 'PASSWORD';
}
