// What else a run knows that may explain a failure. Clues are warnings, and alter no verdict.
import { isEnabled } from '../../language/element/element.ts';
import { inlineYaml } from '../../language/element/inline-yaml.ts';
import type { Scenario } from '../../language/scenario/scenario.ts';
import type { Session, SessionEvent, StepResult } from '../session/session.ts';
import { type Exchange, mockFor, UNANSWERED } from '../../language/steps/requests.ts';
import { type Step, stepSelectors, stepTimeout } from '../../language/steps/step.ts';
import { isWrite } from '../effect/requests.ts';
import { secondsSince } from './records.ts';

const ERRORS_LISTED = 3;
const LONGEST_LOOK_ON = 3;

export interface FailedStep {
  step: Step;
  result: StepResult;
  /** Epoch seconds. */
  endedAt: number;
}

/** Looks on after a timeout, without any input. Gives the seconds by which it missed, if it did. */
export async function lateness(
  { step, result, endedAt }: FailedStep,
  session: Session,
  signal: AbortSignal,
): Promise<number | undefined> {
  const { culprit, polls } = result;
  const checks = step.assert?.every(({ visual, golden }) => !visual && !golden) && step.assert;
  const awaited: Step | false | undefined =
    (checks && { assert: checks }) ??
    (step.wait && typeof step.wait.until !== 'string'
      ? { wait: { ...step.wait, timeout: undefined } }
      : culprit && !culprit.cover && usable(step, culprit));
  if (!awaited || polls === 0 || !result.hasTimedOut) return undefined;
  const timeout = Math.min(stepTimeout(step) ?? session.target.timeout, LONGEST_LOOK_ON);
  const { reason } = await session.execute({ ...awaited, timeout }, { signal });
  return reason === null ? Math.ceil(secondsSince(endedAt) * 10) / 10 : undefined;
}

/** Undefined where that held already, as for an element that kept moving. */
function usable(step: Step, culprit: NonNullable<StepResult['culprit']>): Step | undefined {
  const wasDisabled = culprit.problem === 'unfit' && culprit.element && !isEnabled(culprit.element);
  if (culprit.problem === 'unfit' && !wasDisabled) return undefined;
  const site = stepSelectors(step).find(({ path }) => path.join() === culprit.path.join());
  return site && { assert: [{ enabled: site.selector }] };
}

/** The last requests whose status was this or worse. */
export function answeredWith(least: number, log: Exchange[] | undefined): string[] {
  return (log ?? [])
    .filter(({ status, mocked }) => !mocked && (status ?? 0) >= least)
    .slice(-ERRORS_LISTED)
    .map(({ method, path, status }) => `${method} ${path} answered ${status}.`);
}

/** For a scenario that passed. */
export async function unnoticedFaults(session: Session): Promise<string[]> {
  const writes = (await session.requestLog())?.filter(
    ({ method, resource }) => resource && isWrite(method),
  );
  return answeredWith(500, writes).map((fault) => `${fault} The scenario passed all the same.`);
}

export class Clues {
  #uncaught: string[] = [];

  readonly note = (event: SessionEvent): void => {
    if (event.type !== 'console' || !event.text.startsWith('Uncaught ')) return;
    const [error = ''] = event.text.split('\n', 1);
    this.#uncaught = [...new Set([...this.#uncaught, error])].slice(-ERRORS_LISTED);
  };

  /** Asked at the failure, before any cleanup. `passed` counts the scenario's steps that did. */
  async about(
    { mocks = [], preconditions }: Scenario,
    session: Session,
    passed: number,
  ): Promise<string[]> {
    const app = session.app();
    const tabs = app.capabilities.has('tabs') ? await app.tabs().catch(() => []) : [];
    const log = await session.requestLog();
    const bound = session.bindings.bind(mocks);
    const signIn = preconditions?.session;
    const isUnchecked = signIn && 'component' in signIn && !signIn.validWhen && passed === 0;
    return [
      ...this.#uncaught.map((error) => `The page reported: ${error}`),
      ...answeredWith(500, log),
      ...(log ?? [])
        .filter(({ failure }) => failure === UNANSWERED)
        .slice(-ERRORS_LISTED)
        .map(({ method, url }) => `${method} ${url} had no answer yet.`),
      ...tabs
        .filter(({ isCurrent }) => !isCurrent)
        .map(
          ({ url }) => `Another tab is open, at ${url}. Steps reach it only after \`switchTab\`.`,
        ),
      ...bound
        .filter((mock) => log && !log.some((one) => mockFor([mock], one)))
        .map(({ match }) => `No request matched the mock ${inlineYaml(match)}.`),
      ...(isUnchecked
        ? ['The sign-in may not have worked. With `validWhen`, the session would check that.']
        : []),
    ];
  }
}
