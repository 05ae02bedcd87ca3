// What the `dialog` and `extract` keys beside an action do.
import type { Dialog } from '../driver.ts';
import { describeElement, quote } from '../../language/element/describe.ts';
import { collapseSpace } from '../../language/element/element.ts';
import { UserError, withoutRemedy } from '../../base/errors.ts';
import { resolveOne } from '../../language/element/match.ts';
import { compileRegex } from '../../language/element/patterns.ts';
import type { StepContext, StepReport } from '../../language/steps/definition.ts';
import { Unmet } from '../../language/steps/waiting/screen.ts';
import type { StepOptions } from '../../language/steps/schema/step-options.ts';
import { openStep, type Step, stepSelectors } from '../../language/steps/step.ts';
import { inlineYaml } from '../../language/element/inline-yaml.ts';

/** The dialog that one step expects. */
export class ExpectedDialog {
  readonly #wanted: NonNullable<StepOptions['dialog']>;
  #seen: { message: string; fits: boolean } | undefined;

  constructor(wanted: NonNullable<StepOptions['dialog']>) {
    this.#wanted = wanted;
  }

  /** False when the step has had its dialog. One with another message is dismissed, never accepted. */
  takes(dialog: Dialog): boolean {
    if (this.#seen) return false;
    const { accept, text, messageMatches = '' } = this.#wanted;
    const fits = compileRegex(messageMatches).test(dialog.message);
    this.#seen = { message: dialog.message, fits };
    dialog.answer(accept && fits, text);
    return true;
  }

  async check({ screen, progress }: StepContext): Promise<void> {
    const { message, fits } = await screen.poll(
      async () =>
        this.#seen ??
        new Unmet('a dialog', () => new UserError(`No dialog opened${screen.waited}.`)),
      progress.renewed(),
    );
    if (fits) return;
    throw new UserError(
      `Expected the dialog to match /${this.#wanted.messageMatches}/, but it says ${quote(message, screen.conceal)}. It was dismissed.`,
    );
  }
}

export async function extractVars(
  wanted: NonNullable<StepOptions['extract']>,
  context: StepContext,
): Promise<void> {
  const { screen, progress } = context;
  for (const [name, { sel, prop = 'value' }] of Object.entries(wanted)) {
    const value = await screen.poll(async () => {
      const tree = await screen.read({ only: [sel] });
      const found = resolveOne(tree, sel);
      if (found.outcome !== 'found') {
        return new Unmet(`the element for ${name}`, async () => {
          const { message, remedy } = await screen.explainUnresolved(sel);
          return new UserError(
            `Cannot extract ${name}. ${message}`,
            remedy?.startsWith('{') ? remedy : undefined,
          );
        });
      }
      const { element } = found;
      const read = prop === 'text' ? collapseSpace(tree.visibleText(element)) : element[prop];
      if (read !== null) context.willType(element, read);
      await screen.noteFound(sel, element);
      const fault = `Cannot extract ${name}: ${describeElement(element, screen.conceal)} has no ${prop}.`;
      return read ?? new Unmet(`a ${prop} for ${name}`, () => new UserError(fault, 'prop: text'));
    }, progress.renewed());
    context.setVar(name, value);
  }
}

/** A step's title shows only its main selector, so a failure at another must name that one. */
export function namingCulprit(reason: string, step: Step, { culprit }: StepReport): string {
  const [main] = stepSelectors(step);
  if (!culprit || openStep(step).definition.isCheck || culprit.path.join() === main?.path.join())
    return reason;
  const line = `\nThis is about \`${culprit.path.at(-1)}: ${inlineYaml(culprit.selector)}\`.`;
  const cause = withoutRemedy(reason);
  return cause + line + reason.slice(cause.length);
}
