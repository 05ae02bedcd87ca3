// What a selector, as written, rests on. Each sign has a measured weight.
import { withoutShortcut } from '../names.ts';
import type { Selector } from '../selector.ts';
import { holdsFigures, looksGenerated, tellsAge } from './volatility.ts';

// prettier-ignore
export type Sign =
  | 'testId' | 'generatedId' | 'partOfId' | 'name' | 'label' | 'pattern' | 'text' | 'value' | 'kindAlone'
  | 'buttonRole' | 'linkRole' | 'fieldRole' | 'otherRole'
  | 'age' | 'figure' | 'bareFigure' | 'symbol' | 'longWords' | 'shortcut'
  | 'page' | 'structure' | 'path' | 'htmlId' | 'numbered' | 'generatedName' | 'class' | 'styleClass'
  | 'href' | 'nameAttribute' | 'wordAttribute' | 'dataAttribute' | 'otherAttribute' | 'recordKey'
  | 'within' | 'near' | 'position' | 'anchorTestId' | 'anchorKind'
  // Only the screen shows the rest.
  | 'joinedLabel' | 'unseenLabel' | 'placeholder' | 'laterText' | 'trait' | 'noRole' | 'idleLink'
  | 'hiddenTwin' | 'sharedId' | 'repeatedId' | 'otherRowText' | 'onlySoFar' | 'farScope' | 'distantCaption';

const LONG_WORDS = 40;
const CSS_STRING = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g;
const CSS_ATTRIBUTE =
  /\[\s*([\w-]+)(?:\s*[~|^$*]?=\s*("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^\]\s]*))?[^\]]*\]/g;
const CSS_NAME = /[.#](?:\\.|[\p{L}\d_-])+/gu;
const CSS_POSITION = /:(nth|first|last|only)-|[+~]/;
const TOKEN = /\$\{[^}]*\}/g;
const FIELD_ROLES = /^(textbox|searchbox|spinbutton|combobox|checkbox|radio|switch|slider)$/;
const STYLE_WORD = new RegExp(
  '^(red|orange|yellow|olive|green|teal|blue|violet|purple|pink|brown|gr[ae]y|black|white|dark|light' +
    '|primary|secondary|success|info|warning|danger|default|muted|basic|outline|ghost|bold|italic' +
    '|tiny|mini|small|medium|large|big|huge|x*[sl]|sm|md|lg|full|half|fluid|wide|compact|height|width' +
    '|left|right|top|bottom|center|middle|pull|float|fixed|sticky|flex|inline|ui|tw|wrapper|container)$',
);

export function signsOf(selector: Selector): Sign[] {
  const { within, near, index } = selector;
  return [
    ...ownSigns(selector),
    ...held({
      within: within !== undefined,
      near: near !== undefined,
      position: index !== undefined,
    }),
    ...[within ?? [], near ?? []].flat().flatMap(anchorSigns),
  ];
}

/** Without its scopes and its position. */
export function ownSigns(selector: Selector): Sign[] {
  const { id, idMatches, role, name, label, labelMatches, value, text, css } = selector;
  return [
    ...held({
      partOfId: idMatches !== undefined,
      name: name !== undefined,
      label: label !== undefined,
      pattern: labelMatches !== undefined,
      text: text !== undefined,
      value: value !== undefined,
      kindAlone: ![id, idMatches, name, label, labelMatches, value, text, css].some(Boolean),
    }),
    ...[id ?? []].flat().map((one) => (looksGenerated(one) ? 'generatedId' : 'testId')),
    ...[name ?? [], label ?? []].flat().flatMap((words) => wordSigns(words, role)),
    ...(text === undefined ? [] : wordSigns(text, role).map(inText)),
    ...(css === undefined ? [] : cssSigns(css, selector.within !== undefined)),
    ...(role === undefined || id !== undefined ? [] : [roleSign(role)]),
  ];
}

/** An anchor may match several elements, so less can go wrong with it. */
function anchorSigns(anchor: Selector): Sign[] {
  return signsOf(anchor).flatMap((sign) => ANCHOR_SIGNS[sign] ?? sign);
}

const ANCHOR_SIGNS: Partial<Record<Sign, Sign[]>> = {
  testId: ['anchorTestId'],
  name: [],
  label: [],
  text: [],
  htmlId: [],
  nameAttribute: [],
  kindAlone: ['anchorKind'],
  buttonRole: [],
  linkRole: [],
  fieldRole: [],
  otherRole: [],
};

/** Many a text holds a "1". */
function inText(sign: Sign): Sign {
  return sign === 'bareFigure' ? 'figure' : sign;
}

function roleSign(role: string): Sign {
  if (role === 'button' || role === 'link') return `${role}Role`;
  return FIELD_ROLES.test(role) ? 'fieldRole' : 'otherRole';
}

function wordSigns(written: string, role?: string): Sign[] {
  const words = written.replace(TOKEN, 'word');
  if (tellsAge(words)) return ['age'];
  if (!/\p{L}/u.test(words)) return [/\d/.test(words) ? 'bareFigure' : 'symbol'];
  return held({
    figure: holdsFigures(words),
    longWords: words.length > LONG_WORDS,
    shortcut: withoutShortcut(words, role) !== words,
  });
}

function cssSigns(css: string, isScoped: boolean): Sign[] {
  const attributes = [...css.matchAll(CSS_ATTRIBUTE)];
  const outline = css.replace(CSS_ATTRIBUTE, '[]').replace(CSS_STRING, '').trim();
  const names = outline.match(CSS_NAME) ?? [];
  if (/^(html|body)$/.test(outline)) return ['page'];
  if (isScoped && /^(a|button)$/.test(outline)) return ['kindAlone'];
  if (CSS_POSITION.test(outline) || names.length + attributes.length === 0) return ['structure'];
  return [
    ...names.flatMap((name) =>
      (name.startsWith('#') ? idSigns : classSigns)(unquoted(name.slice(1))),
    ),
    ...attributes.flatMap(([, name = '', value = '']) => attributeSigns(name, unquoted(value))),
    ...held({ path: /[\s>]/.test(outline) }),
  ];
}

function idSigns(id: string): Sign[] {
  if (looksGenerated(id)) return ['generatedName'];
  return ['htmlId', ...held({ numbered: /\d/.test(id) })];
}

function classSigns(name: string): Sign[] {
  if (looksGenerated(name)) return ['generatedName'];
  return [isStyleClass(name) ? 'styleClass' : 'class'];
}

/** It says how something looks, and not what it is. */
export function isStyleClass(name: string): boolean {
  const words = name.toLowerCase().split(/[-_]+/);
  return words.length <= 2 && words.some((word) => STYLE_WORD.test(word));
}

function attributeSigns(name: string, value: string): Sign[] {
  if (name === 'id') return idSigns(value);
  if (name === 'class') return classSigns(value);
  if (looksGenerated(value)) return ['generatedName'];
  if (
    /^(title|placeholder|alt|aria-label)$/.test(name) ||
    (name.startsWith('data-') && /\s/.test(value))
  )
    return ['wordAttribute', ...wordSigns(value)];
  if (name === 'href') return leadsNowhere(value) ? ['structure'] : ['href'];
  if (name === 'value') return [];
  if (name === 'name' || name === 'for')
    return ['nameAttribute', ...held({ numbered: /\d/.test(value) })];
  if (!name.startsWith('data-')) return ['otherAttribute'];
  // A number there is mostly a record's key, which the next run's record will not have.
  return ['dataAttribute', ...held({ recordKey: /^\d+$/.test(value) })];
}

export function leadsNowhere(href: string): boolean {
  return /^(#!?|javascript:.*|)$/.test(href);
}

function unquoted(name: string): string {
  return name.replace(/^["']|["']$/g, '').replace(/\\(?:[\da-f]+ |(.))/gi, '$1');
}

export function held(signs: Partial<Record<Sign, boolean>>): Sign[] {
  return (Object.keys(signs) as Sign[]).filter((sign) => signs[sign]);
}
