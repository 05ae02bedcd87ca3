// What else a run knows that may explain a failure. Clues are warnings, and alter no verdict.
import { inlineYaml } from '../element/inline-yaml.ts';
import type { Scenario } from '../scenario/scenario.ts';
import type { Session, SessionEvent } from '../session/session.ts';
import { mockFor } from '../steps/requests.ts';

const ERRORS_LISTED = 3;

export class Clues {
  readonly #uncaught = new Set<string>();

  readonly note = (event: SessionEvent): void => {
    if (event.type === 'console' && event.text.startsWith('Uncaught '))
      this.#uncaught.add(event.text.split('\n')[0] ?? '');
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
      ...[...this.#uncaught].slice(-ERRORS_LISTED).map((error) => `The page reported: ${error}`),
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
