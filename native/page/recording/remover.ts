import { collapseSpace } from '../../../core/language/element/element.ts';

const REMOVES = /(^|[^a-z])(trash|delete|remove|close|times|xmark)($|[^a-z])/i;

/** An icon that removes what its link is named for. A tap on the link would read as opening that. */
export function removerAt(top: Element): Element | undefined {
  const icon = top.closest('svg, i');
  const link = icon?.parentElement?.closest('a, [role=link]');
  if (!icon || !link || !REMOVES.test(icon.getAttribute('class') ?? '')) return undefined;
  const words = collapseSpace(link.textContent);
  const name = link.getAttribute('aria-label') ?? (words || link.getAttribute('title'));
  if (!name || REMOVES.test(name)) return undefined;
  if (!words)
    return link.parentElement?.parentElement?.textContent.includes(name) ? icon : undefined;
  // An icon before the words only illustrates them.
  const before = new Range();
  before.setStart(link, 0);
  before.setEndBefore(icon);
  return before.toString().trim() ? icon : undefined;
}
