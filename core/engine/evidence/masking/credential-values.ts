// Whether a value under a suspect name is a credential, and whether it can be told from ordinary text.
import { type Suspicion, suspicionOf } from '../../../language/element/credential.ts';

const LONGEST = 8192;
const TOKEN = /^[\w+/=.~:|!*$#-]+$/;
/** An address, a path, a date, a JSONPath or a name in code. */
const ORDINARY =
  /^(https?:\/\/|\/[a-z][a-z\d_-]*([/?]|$)|\d{4}-\d\d-\d\d|\$[.[{]|[A-Za-z_]+(\.[A-Za-z_]+)+$)/;
/** What a form's labels, its errors and a page's script put under such a name. */
const WORD =
  /^(\p{Lu}\p{Ll}{1,13}|[^\p{ASCII}]+|required|undefined|optional|disabled|incorrect|password|same-origin|\[REDACTED\])$/u;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** It could not be a word, even without its name. */
export function looksRandom(value: string): boolean {
  const isMixed = /\d/.test(value) && /[a-z]/i.test(value);
  return value.length >= 12 && isMixed && TOKEN.test(value) && !ORDINARY.test(value);
}

/** Such as a recovery code, which is made to be typed. */
export function looksLikeCode(value: string): boolean {
  return (
    /^(?=.*\d)(?=.{8})[a-z\d]{4,}([- ][a-z\d]{4,})*$/i.test(value) && !/[a-z]{2} /i.test(value)
  );
}

/** In a link such as `/reset/<value>`. An order's page may be `/confirm/<its id>`. */
export function isLinkToken(word: string, value: string): boolean {
  const isId = UUID.test(value) && !/reset|recover|magic/i.test(word);
  const isSlug = /\.[a-z]{2,5}\d?$|^([a-z]+-){2}/.test(value);
  return looksRandom(value) && !isId && !isSlug;
}

export function isCredential(suspicion: Suspicion, value: string): boolean {
  if (value === '' || value.startsWith('${') || value === '[REDACTED]') return false;
  if (suspicion === 'sure') return !/^(true|false|null|undefined)$/i.test(value);
  if (suspicion === 'likely')
    return looksRandom(value) || (value.length >= 16 && TOKEN.test(value) && !ORDINARY.test(value));
  const isVaried = /[a-z]/.test(value) && /[A-Z]/.test(value) && /^[\w+/=-]{20,}$/.test(value);
  return looksRandom(value) && (isVaried || /^[\da-f]{32,}$/.test(value)) && !UUID.test(value);
}

/** Masking any other value everywhere would blot out ordinary words and numbers. */
export function isTelling(name: string, value: string): boolean {
  if (value.length > LONGEST || /\s|\\\\/.test(value) || ORDINARY.test(value) || WORD.test(value))
    return false;
  if (/^[a-z]+([A-Z][a-z]+)+$/.test(value) && suspicionOf(value)) return false;
  const isTypedCode = /pin|otp|pass|pw|code/i.test(name);
  return value.length >= (!/\d/.test(value) ? 8 : isTypedCode ? 4 : 6);
}

/** A cookie's name often says nothing, so one that scripts may not read, or that looks random, counts too. */
export function isSecretCookie(name: string, value: string, isHttpOnly: boolean): boolean {
  const suspicion = suspicionOf(name);
  if (suspicion && suspicion !== 'vague') return isTelling(name, value);
  if (isHttpOnly) return isTelling(name, value) && (/\d/.test(value) || value.length >= 12);
  return looksRandom(value) && !/id$/i.test(name);
}

/** A setting such as `theme=dark`, which stays readable in a header. */
export function isPlainCookie(name: string, value: string): boolean {
  return !suspicionOf(name) && /^([a-z]{1,10}([-_][a-z]{2,4})?|\d{1,3}|)$/i.test(value);
}
