// Waits and checks on what a step did in the recording and in its replay alike.
import type { Change, Effect } from '../../../engine/effect/effect.ts';
import { tellsTime } from '../../../engine/effect/likeness.ts';
import { isRepeat, type Scene, textOf } from '../../../engine/effect/scene.ts';
import type { Session } from '../../../engine/session/session.ts';
import { quote } from '../../../language/element/describe.ts';
import { collapseSpace, type UiElement } from '../../../language/element/element.ts';
import { looksGenerated } from '../../../language/element/ranking/volatility.ts';
import type { Selector } from '../../../language/element/selector.ts';
import type { ElementTree } from '../../../language/element/tree.ts';
import type { Step } from '../../../language/steps/step.ts';
import type { SecretStore } from '../../../services/studio/secret-store.ts';
import { check, type Offer } from '../offers.ts';

const LONGEST_TEXT = 80;
const SHORTEST_ECHO = 3;

export interface Look {
  tree: ElementTree;
  scene: Scene;
}

/** The elements whose words came in both runs, letter for letter. */
function agreedIn(changes: Change[], { tree, scene }: Look, secrets: SecretStore): UiElement[] {
  return changes.flatMap(({ says, kind }) => {
    const element = tree.get(scene.facts.get(says)?.ref);
    const text = element && !element.accepts ? textOf(tree, element) : '';
    const isSteady =
      !tellsTime(text) &&
      !looksGenerated(text.replace(/\d{3}\b/g, '')) &&
      !secrets.holdsUnnamed(text);
    const isWording =
      kind === 'text' && !isRepeat(says) && /\p{L}/u.test(text) && text.length <= LONGEST_TEXT;
    return element && isWording && isSteady ? [element] : [];
  });
}

/** As a scenario spells it, with the run's variables by their names. */
function phrased(text: string, { vars }: Session, secrets: SecretStore): string {
  return vars
    .entries()
    .reduce(
      (spelled, [name, value]) =>
        value.length < 4 ? spelled : spelled.replaceAll(value, () => `\${vars.${name}}`),
      secrets.phrase(text),
    );
}

function byWords(
  element: UiElement,
  tree: ElementTree,
  session: Session,
  secrets: SecretStore,
): Selector {
  const text = textOf(tree, element);
  const key = collapseSpace(element.label ?? '') === text ? 'label' : 'text';
  return { [key]: phrased(text, session, secrets) };
}

/** For what came last of those changes. */
export function waitFor(
  late: Change[],
  look: Look,
  session: Session,
  secrets: SecretStore,
): Step | undefined {
  const inOrder = late.toSorted(
    (a, b) => b.afterMs - a.afterMs || Number(a.isNotice) - Number(b.isNotice),
  );
  const [element] = agreedIn(inOrder, look, secrets);
  const seconds = (inOrder[0]?.afterMs ?? 0) / 1000;
  const patience = seconds * 2 > session.target.timeout && {
    timeout: Math.ceil(seconds / 2.5) * 5,
  };
  return element && { wait: { for: byWords(element, look.tree, session, secrets), ...patience } };
}

/** Most telling first: the text that the person gave, then what the app says of it, then where it led. */
export function checksOn(
  effect: Effect,
  typed: string[],
  [before, look]: [Scene, Look],
  session: Session,
  secrets: SecretStore,
): (Offer & { isEcho?: boolean })[] {
  const { tree, scene } = look;
  const came = effect.came.filter(({ says, isSure }) => isSure && !before.facts.has(says));
  const shows = ({ facts }: Scene, text: string): boolean =>
    facts.values().some(({ kind, says }) => kind === 'text' && says.includes(text));
  const echoes = typed
    .map(collapseSpace)
    .filter(
      (text) => text.length >= SHORTEST_ECHO && text.length <= LONGEST_TEXT && !shows(before, text),
    )
    .filter(
      (text) =>
        shows(scene, text) &&
        effect.came.some(({ kind, says }) => kind === 'text' && says.includes(text)),
    )
    .toReversed()
    .map((text) => {
      const values = [...session.vars.values()].filter((value) =>
        tree.elements.some((one) => one.text.includes(text + value)),
      );
      const spelled = phrased(text + (values[0] ?? ''), session, secrets);
      return {
        ...check(`${quote(spelled)} is shown`, { exists: { text: spelled } }),
        isEcho: true,
      };
    });
  const weight = ({ detail, role, control }: UiElement): number =>
    Number(detail?.isNotice === true) * 3 + Number(role === 'heading') * 2 - Number(control);
  const others = agreedIn(came, look, secrets)
    .sort((a, b) => weight(b) - weight(a))
    .slice(0, 2)
    .map((element) => {
      const selector = byWords(element, tree, session, secrets);
      return check(`${quote(selector.label ?? selector.text ?? '')} is shown`, {
        exists: selector,
      });
    });
  return [...echoes, ...others];
}
