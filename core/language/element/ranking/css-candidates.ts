import { type Candidate, COST, moderate } from './candidates.ts';
import type { UiElement } from '../element.ts';
import { looksGenerated } from './volatility.ts';

/** A `css` candidate, with the same test made on stored attributes. */
export interface CssCandidate extends Candidate {
  fits: (element: UiElement) => boolean;
}

const NAMING_ATTRIBUTES = /^(name|placeholder|title|alt|href|for|type|data-.*)$/;
const UNSTEADY_ATTRIBUTES = /^data-(v-|react|state|index|key|active|selected|focus|hover|headless)/;
const STATE_CLASS =
  /(^|[-_])(is|has|ng|active|selected|focus|focused|hover|hovered|highlighted|dragging|open|opened|closed|checked|disabled|editing|completed|show|visible|hidden|valid|invalid)($|[-_])/i;
const UTILITY_CLASS =
  /^(flex|grid|block|inline|relative|absolute|fixed|clearfix|row|col|([pm][xytrbl]?|[whd]|gap|col|text|bg|font|items|justify|rounded|border|shadow)(-.*)?)$/;
export const PLAIN_NAME = /^[a-z_][\w-]*$/i;

export function cssCandidates({ attributes, unlisted }: UiElement): CssCandidate[] {
  const { tag, id, class: classes = '', cssPath } = attributes;
  if (!tag || !PLAIN_NAME.test(tag)) return [];
  const found: CssCandidate[] = [];
  const add = (css: string, cost: number, reason: string, fits: CssCandidate['fits']): void => {
    found.push({ ...moderate({ css }, cost, reason), fits });
  };

  if (id && !looksGenerated(id)) {
    const css = PLAIN_NAME.test(id) ? `#${id}` : `[id=${cssString(id)}]`;
    add(css, COST.attribute - 10, 'Its HTML id', (other) => other.attributes.id === id);
  }
  for (const [name, value] of Object.entries(attributes)) {
    const steady = NAMING_ATTRIBUTES.test(name) && !UNSTEADY_ATTRIBUTES.test(name);
    if (!steady || !PLAIN_NAME.test(name) || !value || value.length > 80) continue;
    if (looksGenerated(value) || name === 'data-testid') continue;
    add(
      `${tag}[${name}=${cssString(value)}]`,
      name === 'type' ? COST.className + 10 : COST.attribute,
      `Its ${name} attribute`,
      (other) => other.attributes.tag === tag && other.attributes[name] === value,
    );
  }
  for (const name of classList(classes).filter(isNamingClass).slice(0, 3)) {
    add(
      `${tag}.${name}`,
      COST.className,
      'Its class',
      ({ attributes: other }) => other.tag === tag && classList(other.class).includes(name),
    );
  }
  if (cssPath) {
    const fits: CssCandidate['fits'] = (other) => other.attributes.cssPath === cssPath;
    const isNamed = !cssPath.includes(':nth-') && /[.#]/.test(cssPath);
    if (isNamed) add(cssPath, COST.className + 30, 'Its markup and that around it', fits);
    else if (unlisted)
      found.push({
        selector: { css: cssPath },
        cost: COST.structure,
        grade: 'fragile',
        reason: 'Its place in the markup',
        fits,
      });
  }
  return found;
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
