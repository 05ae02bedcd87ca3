import { namingClasses, PLAIN_NAME } from '../../core/language/element/ranking/css-candidates.ts';
import { looksGenerated } from '../../core/language/element/ranking/volatility.ts';
import { isStateClass } from './recording/state-classes.ts';

const ANCHORS_TRIED = 8;

/** The node's id, or its tag with one of its classes, or its tag alone. */
function namesOf({ id, localName, classList }: Element): string[] {
  const tag = CSS.escape(localName);
  const classes = namingClasses([...classList].filter((name) => !isStateClass(name))).map(
    (name) => `${tag}.${name}`,
  );
  return [...(PLAIN_NAME.test(id) && !looksGenerated(id) ? [`#${id}`] : []), ...classes, tag];
}

/** A selector of this node alone in its document or shadow root: by a named ancestor, else by position. */
export function cssPathOf(node: Element): string {
  const root = node.getRootNode() as Document | ShadowRoot;
  const isUnique = (css: string): boolean => root.querySelectorAll(css).length === 1;
  const own = namesOf(node);
  let anchor = node.parentElement;
  for (let tried = 0; anchor && tried < ANCHORS_TRIED; tried++, anchor = anchor.parentElement) {
    const pairs = namesOf(anchor)
      .slice(0, -1)
      .flatMap((above) => own.map((name) => `${above} ${name}`));
    const found = pairs.find(isUnique);
    if (found) return found;
  }

  let path = '';
  for (let at: Element | null = node; at; at = at.parentElement) {
    const { localName } = at;
    const [name = ''] = namesOf(at);
    const kin = [...(at.parentNode?.children ?? [])].filter(
      (other) => other.localName === localName,
    );
    const hasTwin = kin.filter((other) => other.matches(name)).length > 1;
    path = `${name}${hasTwin ? `:nth-of-type(${kin.indexOf(at) + 1})` : ''}${path && ` > ${path}`}`;
    if (isUnique(path)) break;
  }
  return path;
}
