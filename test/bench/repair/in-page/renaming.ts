import { renamed } from './words.ts';

const ID_REFERENCES = ['for', 'aria-labelledby', 'aria-controls', 'aria-describedby'];
const NAME_IN_CSS = /[.#]-?[a-z_][\w-]*/gi;

let styleRules;

function rulesOf({ cssRules = [] }) {
  return [...cssRules].flatMap((rule) => (rule instanceof CSSStyleRule ? [rule] : rulesOf(rule)));
}

/** Renames `.class` and `#id` names in the markup and the style sheets alike, so the page looks the same. */
export function renameEverywhere(names, random) {
  const newNames = new Map([...names].map((name) => [name, renamed(name.slice(1), random)]));
  const idOf = (id) => newNames.get(`#${id}`) ?? id;
  for (const node of document.body.querySelectorAll('*')) {
    if (node.classList.length > 0)
      node.setAttribute(
        'class',
        [...node.classList].map((name) => newNames.get(`.${name}`) ?? name).join(' '),
      );
    for (const name of ['id', ...ID_REFERENCES].filter((one) => node.hasAttribute(one)))
      node.setAttribute(name, node.getAttribute(name).split(' ').map(idOf).join(' '));
    for (const { name, value } of node.attributes)
      if (value.startsWith('#')) node.setAttribute(name, `#${idOf(value.slice(1))}`);
  }

  // A sheet from another host was never loaded, and cannot be read.
  styleRules ??= [...document.styleSheets]
    .filter(({ href }) => !href || href.startsWith(location.origin))
    .flatMap(rulesOf)
    .map((rule) => ({ rule, original: rule.selectorText, current: rule.selectorText }));
  for (const entry of styleRules) {
    const next = entry.original.replace(NAME_IN_CSS, (name) =>
      newNames.has(name) ? name[0] + CSS.escape(newNames.get(name)) : name,
    );
    if (next !== entry.current) entry.rule.selectorText = entry.current = next;
  }
}

/** Classes that style sheets reach by substring, such as `[class*=col-]`, would lose their styles. */
export const classesOf = (node) =>
  [...node.classList]
    .filter((name) => !/^(col|icon|sidebar)-/.test(name))
    .map((name) => `.${name}`);
