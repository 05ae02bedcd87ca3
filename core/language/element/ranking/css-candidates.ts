import { type Candidate, candidate, isRoleless } from './candidates.ts';
import type { UiElement } from '../element.ts';
import { isStyleClass } from './signs.ts';
import { isInputMask, looksGenerated } from './volatility.ts';

type Attributes = UiElement['attributes'];

/** A `css` candidate, with the same test made on stored attributes. */
export interface CssCandidate extends Candidate {
  fits: (attributes: Attributes) => boolean;
}

const CLASSES_TRIED = 3;
const NAMING_ATTRIBUTES = /^(name|placeholder|title|alt|href|for|type|data-.*)$/;
const UNSTEADY_ATTRIBUTES = /^data-(v-|react|state|index|key|active|selected|focus|hover|headless)/;
const STATE_CLASS =
  /(^|[-_])(is|has|ng|active|selected|focus|focused|hover|hovered|highlighted|dragging|open|opened|closed|checked|disabled|editing|completed|show|visible|hidden|valid|invalid)($|[-_])/i;
const UTILITY_CLASS =
  /^(flex|grid|block|inline|relative|absolute|fixed|clearfix|row|col|([pm][xytrbl]?|[whd]|gap|col|text|bg|font|items|justify|rounded|border|shadow)(-.*)?)$/;
export const PLAIN_NAME = /^[a-z_][\w-]*$/i;

export function cssCandidates(element: UiElement): CssCandidate[] {
  const { attributes, unlisted } = element;
  const { tag, class: classes = '', cssPath } = attributes;
  if (!tag || !PLAIN_NAME.test(tag)) return [];
  if (tag === 'body') return [byCss(tag, 'The page', (other) => other.tag === tag)];
  const found = htmlIdCandidates(attributes);
  if (isRoleless(element)) found.push(byCss(tag, 'Its kind', (other) => other.tag === tag));
  for (const [name, value] of Object.entries(attributes)) {
    const steady = NAMING_ATTRIBUTES.test(name) && !UNSTEADY_ATTRIBUTES.test(name);
    if (!steady || !PLAIN_NAME.test(name) || !value || value.length > 80) continue;
    if (looksGenerated(value) || name === 'data-testid') continue;
    if (name === 'placeholder' && isInputMask(value)) continue;
    // Nobody would know an element by a binding or a blob of settings.
    if (name.startsWith('data-') && /[{};]|: /.test(value)) continue;
    found.push(
      byCss(
        `${tag}[${name}=${cssString(value)}]`,
        `Its ${name} attribute`,
        (other) => other.tag === tag && other[name] === value,
      ),
    );
  }
  for (const name of namingClasses(classList(classes))) {
    const has = (other: Attributes): boolean => classList(other.class).includes(name);
    found.push(byCss(`${tag}.${name}`, 'Its class', (other) => other.tag === tag && has(other)));
  }
  if (cssPath) {
    const isNamed = !cssPath.includes(':nth-') && /[.#]/.test(cssPath);
    const reason = isNamed ? 'Its markup and that around it' : 'Its place in the markup';
    if (isNamed || unlisted)
      found.push(byCss(cssPath, reason, (other) => other.cssPath === cssPath));
  }
  return found;
}

export function htmlIdCandidates({ id }: Attributes): CssCandidate[] {
  if (!id || looksGenerated(id)) return [];
  const css = PLAIN_NAME.test(id) ? `#${id}` : `[id=${cssString(id)}]`;
  return [byCss(css, 'Its HTML id', (other) => other.id === id)];
}

function byCss(css: string, reason: string, fits: CssCandidate['fits']): CssCandidate {
  return { ...candidate({ css }, reason), fits };
}

/** The few that are worth trying, the most telling first: `fa-trash`, then `fa`, then `red`. */
export function namingClasses(names: string[]): string[] {
  const isCompound = (name: string): number => Number(/[-_]/.test(name));
  return names
    .filter(isNamingClass)
    .sort(
      (a, b) => Number(isStyleClass(a)) - Number(isStyleClass(b)) || isCompound(b) - isCompound(a),
    )
    .slice(0, CLASSES_TRIED);
}

export function isNamingClass(name: string): boolean {
  return (
    PLAIN_NAME.test(name) &&
    !looksGenerated(name) &&
    !STATE_CLASS.test(name) &&
    !UTILITY_CLASS.test(name)
  );
}

function classList(classes = ''): string[] {
  return classes.split(/\s+/).filter(Boolean);
}

function cssString(text: string): string {
  const escaped = text
    .replace(/["\\]/g, '\\$&')
    .replace(/\p{Cc}/gu, (control) => `\\${control.charCodeAt(0).toString(16)} `);
  return `"${escaped}"`;
}
