import { REDACTED } from '../element/describe.ts';
import {
  collapseSpace,
  holdsCredential,
  type Snapshot,
  type UiElement,
} from '../element/element.ts';
import { escapeRegex } from '../element/patterns.ts';
import { mapStrings } from '../steps/tokens.ts';
import type { Masked } from './masked.ts';

/** A shorter secret would also be found inside ordinary words. */
export const SHORTEST_SAFE_SECRET = 6;

const KEPT = String.raw`\[REDACTED\]|\$\{\s*secrets\.[^{}]*\}`;
const FIELD_NAME = '(?:password|access_token|refresh_token|id_token|client_secret)';
const NAMED_VALUE = new RegExp(
  [
    String.raw`(?<="${FIELD_NAME}"\s{0,8}:\s{0,8}")(?:[^"\\]|\\.)+`,
    String.raw`(?<=\b${FIELD_NAME}=)[^&\s"']+`,
    String.raw`(?<=\b${FIELD_NAME}: )[^\s"].*`,
  ].join('|'),
  'gi',
);
const CREDENTIAL_SHAPES = [
  String.raw`sk-ant-[\w-]{8,}`,
  String.raw`AKIA[0-9A-Z]{16}`,
  String.raw`gh[pousr]_[A-Za-z0-9]{20,}`,
  String.raw`eyJ[\w\-]{8,}\.eyJ[\w\-]{8,}\.[\w\-]*`,
  String.raw`-----BEGIN [A-Z ]*PRIVATE KEY-----[^]*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)`,
];

/** Learns secrets as they arise, and takes them out of whatever leaves the process. */
export class Masker {
  readonly #secrets = new Set<string>();
  #pattern = compile([]);

  learn(secret: string): void {
    if (secret.trim() === '' || this.#secrets.has(secret)) return;
    this.#secrets.add(secret);
    this.#pattern = compile([...this.#secrets]);
  }

  readonly text = (raw: string): Masked => {
    const masked = raw
      .replace(this.#pattern, (_found, kept?: string) => kept ?? REDACTED)
      .replace(NAMED_VALUE, (value) => (value.startsWith('${') ? value : REDACTED))
      .replace(/(?<=Basic )[A-Za-z0-9+/]+=*/g, (token) =>
        this.#decodesToSecret(token) ? REDACTED : token,
      );
    return masked as Masked;
  };

  /** Masks string values, and never a key or a number. */
  data<Value>(value: Value): Masked<Value> {
    return mapStrings(value, this.text) as Masked<Value>;
  }

  /** Serialises data that is masked already. Masking the result instead could break its syntax. */
  static serialise<Value>(value: Masked<Value>, write: (value: Value) => string): Masked {
    return write(value) as Masked;
  }

  element(element: UiElement): Masked<UiElement> {
    const { ref, parent, role, traits, label, innerText } = element;
    const masked = { ...this.data(element), ref, parent, role, traits };
    if (holdsCredential(element) && element.value) masked.value = REDACTED;
    // A label is a cut of the text, and the cut may fall inside a secret.
    if (label && masked.innerText !== innerText && innerText?.startsWith(label)) {
      masked.label = masked.innerText?.slice(0, label.length + REDACTED.length) ?? null;
    }
    return masked;
  }

  /** The tree as it may be stored, and the elements to black out in its picture. */
  screen({ elements, viewport, url, title }: Snapshot): {
    tree: Masked<Snapshot>;
    blackOut: string[];
  } {
    const masked = elements.map((element) => this.element(element));
    const differs = (field: 'value' | 'text' | 'innerText'): UiElement[] =>
      elements.filter((element, at) => element[field] !== masked[at]?.[field]);
    const holders = differs('innerText');
    const holdsOneBelow = new Set(holders.map(({ parent }) => parent));
    const innermost = holders.filter(({ ref }) => !holdsOneBelow.has(ref));
    const shown = new Set([...differs('value'), ...differs('text'), ...innermost]);
    return {
      tree: { ...this.data({ viewport, url, title }), elements: masked },
      blackOut: [...shown].map(({ ref }) => ref),
    };
  }

  /** For a picture taken with `screen`'s elements blacked out. */
  static blackedOut(picture: Uint8Array): Masked<Uint8Array> {
    return picture as Masked<Uint8Array>;
  }

  #decodesToSecret(token: string): boolean {
    const decoded = Buffer.from(token, 'base64').toString();
    return this.#secrets.values().some((secret) => decoded.includes(secret));
  }
}

function compile(secrets: string[]): RegExp {
  const spellings = secrets
    .flatMap((secret) => spellingsOf(secret).map((spelling) => ({ secret, spelling })))
    .sort((a, b) => b.spelling.length - a.spelling.length)
    .map(({ secret, spelling }) =>
      secret.length < SHORTEST_SAFE_SECRET
        ? `(?<![\\p{L}\\d])${escapeRegex(spelling)}(?![\\p{L}\\d])`
        : escapeRegex(spelling),
    );
  return new RegExp([`(${KEPT})`, ...spellings, ...CREDENTIAL_SHAPES].join('|'), 'gu');
}

function spellingsOf(secret: string): string[] {
  const percent = encodeURIComponent(secret.toWellFormed());
  const form = new URLSearchParams({ v: secret }).toString().slice(2);
  const html = secret.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const quoted = html.replaceAll('"', '&quot;');
  const inUrls = [percent, form, form.replaceAll('+', '%20'), percent.replaceAll('%20', '+')];
  return [
    ...new Set([
      secret,
      collapseSpace(secret),
      JSON.stringify(secret).slice(1, -1),
      ...inUrls.flatMap((encoded) => [encoded, encoded.replaceAll('%2F', '/')]),
      encodeURI(secret.toWellFormed()),
      percent.replaceAll("'", '%27'),
      ...[html, quoted, quoted.replaceAll("'", '&#39;'), quoted.replaceAll("'", '&#x27;')],
    ]),
  ];
}
