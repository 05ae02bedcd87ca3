// The one judge of whether a name is a credential's: of a field, a key, a header or a variable.
import { namesOf, takesText, type UiElement } from './element.ts';
import { wordsOf } from '../../base/wording.ts';

const anyOf = (words: string): RegExp => new RegExp(`^(${words.trim().replace(/\s+/g, '|')})$`);

const KEY_KINDS =
  'api|access|secret|private|auth|licen[cs]e|signing|encryption|session|client|master|subscription|app|application|consumer|recovery|account|security|service|admin';
const CODE_KINDS =
  'verification|security|access|auth|authori[sz]ation|authentication|recovery|backup|onetime|time|mfa|2fa|sms|login|reset|pass';
/** A word, or two words joined. `csrfmiddlewaretoken` and `JSESSIONID` are one word each. */
const SURE = anyOf(`
  [a-z]*(passw(or)?d|secret|token|apikey|sess(ion)?id) pwd pw pass(phrase|key) credentials? t?otp
  pin [cx]srf jwt bearer authori[sz]ation cookie cv[cv]2? (${KEY_KINDS})key (${CODE_KINDS})codes?`);
/** These also name ordinary things, so the value decides. */
const LIKELY = anyOf(
  `session sess sid auth pass sig signature tokens secrets passwords (${KEY_KINDS})keys`,
);
const VAGUE = anyOf('key code access refresh');
/** What may follow the word and leave it the thing itself. */
const SAME = anyOf(String.raw`v?\d+ value string hash again confirm(ation)? repeat new old raw`);
/** What makes the name one of a fact about a credential, as in `token_type`. */
const ABOUT = anyOf(`
  types? count ids? names? length hint policy strength urls? uri endpoint path param label title
  expir[a-z]* ttl limit usage consent enabled required symbol status`);

/** Some part of every name that the judge takes, for finding names in a long text. */
export const CREDENTIAL_STEMS =
  'pass|pw|secret|token|key|sess|sid|auth|[cx]srf|pin|otp|jwt|bearer|cookie|cred|sig|code|cv[cv]|access|refresh';

/** What an address is called when its path holds the proof of who follows it. */
export const PROVING_LINKS = 'reset|recover|magic|confirm|verif|activat|invit';

/** `sure` of any value, `likely` of one that looks random, `vague` of one that looks like a key. */
export type Suspicion = 'sure' | 'likely' | 'vague';

/** The telling words of a name in any spelling, and those after them. */
function splitAt(pattern: RegExp, name: string): { word: string; rest: string[] } | undefined {
  const words = wordsOf(name.replace(/(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L}{2})(?=\d)/gu, ' '));
  for (let end = words.length; end > 0; end--) {
    const [before = '', last = ''] = [words[end - 2], words[end - 1]];
    const isPair = /^(keys?|codes?|id|word|phrase)$/.test(last) && pattern.test(before + last);
    const rest = words.slice(end);
    if ((isPair || pattern.test(last)) && !ABOUT.test(rest[0] ?? ''))
      return { word: isPair ? `${before} ${last}`.trim() : last, rest };
  }
  return undefined;
}

/** The words that mark a field or a variable as a credential's: `card.pin` has one, `chat.pinned` has none. */
export function credentialWord(name: string | null | undefined): string | undefined {
  return name ? splitAt(SURE, name)?.word : undefined;
}

/** For the name of a value in a body, an address, a header or a store. */
export function suspicionOf(name: string): Suspicion | undefined {
  const isLast = (pattern: RegExp): boolean | undefined =>
    splitAt(pattern, name)?.rest.every((word) => SAME.test(word));
  const isSure = isLast(SURE);
  if (isSure) return 'sure';
  if (isSure === false || isLast(LIKELY)) return 'likely';
  return isLast(VAGUE) ? 'vague' : undefined;
}

export function holdsCredential(element: UiElement): boolean {
  const { traits, identifier, attributes } = element;
  const { name, id, autocomplete } = attributes;
  // Only a field takes a name from its markup, as `autocomplete="one-time-code"` gives one.
  const names = [identifier, name, id, autocomplete, ...namesOf(element)];
  return traits.includes('secureTextField') || (takesText(element) && names.some(credentialWord));
}
