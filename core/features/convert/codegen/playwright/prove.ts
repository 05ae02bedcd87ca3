// Replays scenarios, and tries Playwright's locators on each element that Reins finds.
import type { BrowserDriver } from '../../../../drivers/web/browser-driver.ts';
import type { LocatorCall } from '../../../../drivers/web/locator-trial.ts';
import { replay, type Runtime } from '../../../../engine/run/replay.ts';
import type { ProbedStep, SelectorProbe } from '../../../../engine/run/selector-probe.ts';
import type { Session, StepOptions, StepResult } from '../../../../engine/session/session.ts';
import type { Point, UiElement } from '../../../../language/element/element.ts';
import { allSteps, type Scenario } from '../../../../language/scenario/scenario.ts';
import { stepSelectors } from '../../../../language/steps/step.ts';
import { type Proofs, proofKey } from '../language.ts';
import { candidatesFor, sourceOf, withAttribute } from './locators.ts';
import { plainStepOf } from './plain-steps.ts';

export async function proveLocators(scenarios: Scenario[], runtime: Runtime): Promise<Proofs> {
  const prover = new Prover();
  for (const scenario of scenarios) {
    // The engine would not see Playwright's own calls, before each of which it has work to do.
    const needsEngine =
      scenario.targets !== undefined ||
      scenario.interrupts.length > 0 ||
      allSteps(scenario).some(({ value }) => value.email);
    if (needsEngine) for (const { at } of allSteps(scenario)) prover.refute(proofKey(at));
    else await replay(scenario, runtime, { probe: prover });
  }
  return prover.proofs();
}

class Prover implements SelectorProbe {
  /** For each step, the locator that held each time. Null once one did not. */
  readonly #held = new Map<string, string | null>();
  #lastTap: { key: string; point: Point } | undefined;
  #sawStrayDialog = false;
  #hasScrolled = false;

  refute(key: string): void {
    this.#held.set(key, null);
  }

  /** Only the engine's checks can show what came of a dialog that no step expected. */
  proofs(): Proofs {
    const held = this.#sawStrayDialog ? [] : [...this.#held];
    return new Map(held.flatMap(([key, locator]) => (locator ? [[key, locator]] : [])));
  }

  async execute(
    { step, at }: ProbedStep,
    session: Session,
    options: StepOptions,
  ): Promise<StepResult> {
    const [key, [site]] = [proofKey(at), stepSelectors(step)];
    // Playwright scrolls by other amounts, and in a long list that decides which rows are drawn next.
    const plain = this.#held.get(key) === null || this.#hasScrolled ? undefined : plainStepOf(step);
    this.#hasScrolled = step.scroll !== undefined;
    let found: string | undefined;
    let sawErrorPage = session.errorPage.isUnseen;
    const stopListening = session.listen((event) => {
      if (event.type === 'pageAnswered' && (event.status ?? 500) >= 400) sawErrorPage = true;
    });
    const prove = async (element: UiElement, point?: Point): Promise<void> => {
      if (!plain || !site) return;
      const driver = session.app(options.signal) as BrowserDriver;
      const { idAttribute } = session.target;
      // An element that leaves meanwhile only costs its proof.
      const frames = await framesOf(driver, element).catch(() => undefined);
      for (const own of frames ? candidatesFor(site.selector, idAttribute, element) : []) {
        const chain = [...(frames ?? []), ...own];
        const source = sourceOf(chain);
        // The page's own spelling of a name may hold a secret.
        if (session.masker.text(source) !== source) continue;
        const located = await driver.tryLocator(element.ref, chain).catch(() => undefined);
        if (!located) continue;
        if (plain.fits({ element, located, point })) found = source;
        return;
      }
    };
    let isTried = !plain;
    const result = await session.execute(step, {
      ...options,
      async onAimed({ element, point }) {
        if (isTried) return false;
        isTried = true;
        await prove(element, point);
        return true;
      },
    });
    stopListening();
    this.#sawStrayDialog ||= result.alerts.length > (step.dialog ? 1 : 0);
    const isProven =
      result.reason === null &&
      !sawErrorPage &&
      // Playwright does not wait for several matches to become one.
      !result.awaited.includes('only one match') &&
      (this.#held.get(key) ?? found) === found;
    this.#held.set(key, (isProven && found) || null);
    this.#noteTap(key, result);
    return result;
  }

  /** Playwright's two clicks on one spot may come as a double one, unless it is a button's or a link's. */
  #noteTap(key: string, { actuations, target }: StepResult): void {
    const [point] = actuations.findLast(({ gesture }) => /tap/i.test(gesture))?.points ?? [];
    if (!point) return;
    const last = this.#lastTap;
    const countsEach = target?.accepts ?? /^(button|link)$/.test(target?.role ?? '');
    if (!countsEach && last?.point.x === point.x && last.point.y === point.y)
      for (const one of [key, last.key]) this.refute(one);
    this.#lastTap = { key, point };
  }
}

async function framesOf(driver: BrowserDriver, { ref }: UiElement): Promise<LocatorCall[]> {
  const calls: LocatorCall[] = [];
  for (const frame of await driver.framesAround(ref)) {
    let css = '';
    for (const name of ['title', 'name', 'id']) {
      const value = css ? null : await driver.attributeOf(frame, name);
      if (value) css = withAttribute(name, value);
    }
    calls.push(['frameLocator', `iframe${css}`]);
  }
  return calls;
}
