import { explainError, UserError, withoutRemedy } from '../../base/errors.ts';
import { inlineYaml } from '../../language/element/inline-yaml.ts';
import type { LocatedStep } from '../../language/scenario/scenario.ts';
import type { Party } from '../../language/scenario/settings.ts';
import { asLiteral } from '../../language/steps/schema/tokens.ts';
import type { Session } from '../session/session.ts';
import { answeredWith } from './clues.ts';

/** One failure may be a flake. More would cost a timeout each, and may lock the account. */
const MOST_FAILURES = 2;

/** What a worker has of each sign-in: its state, or why its last tries failed. */
export type SignIns = Map<string, { state?: string; endedAt?: string; failures: string[] }>;

export interface SignInMeans {
  /** Starts the app afresh, with that state if given. */
  launch(signedIn: string | undefined): Promise<Session>;
  run(steps: LocatedStep[], session: Session): Promise<void>;
  signIns: SignIns;
  /** Tells this app and browser from the run's others. */
  place: string;
  manualSignIn(name: string): string | undefined;
  signal: AbortSignal;
}

/** The session in which steps start, signed in if that is wanted. */
export async function launchSignedIn(
  wanted: Party['session'],
  signIn: LocatedStep[],
  means: SignInMeans,
): Promise<Session> {
  const { signIns, signal } = means;
  if (!wanted) return means.launch(undefined);
  if ('manual' in wanted) {
    const state = means.manualSignIn(wanted.manual);
    if (state !== undefined) return means.launch(state);
    throw new UserError(
      `The sign-in "${wanted.manual}" is made by hand in the Studio, and is not at hand here.`,
      'sign in by hand in the Studio and run it there, or use `session: { component }`',
    );
  }

  const { validWhen } = wanted;
  const objectionTo = async (session: Session): Promise<string | null> =>
    validWhen ? (await session.execute({ assert: [validWhen] }, { signal })).reason : null;
  const key = JSON.stringify([
    means.place,
    signIn.map(({ value }) => ({ ...value, target: undefined })),
  ]);
  const { state: kept, endedAt: keptPage, failures = [] } = signIns.get(key) ?? {};
  const launchAt = async (state: string, page: string | undefined): Promise<Session> => {
    const session = await means.launch(state);
    if (wanted.stay && page) await returnTo(page, session, signal);
    return session;
  };
  if (kept !== undefined) {
    const session = await launchAt(kept, keptPage);
    if ((await objectionTo(session)) === null) return session;
    signal.throwIfAborted();
  }
  if (failures.length >= MOST_FAILURES)
    throw new UserError(
      `The sign-in has failed twice, so it was not tried again.\n${failures.at(-1)}`,
    );

  const first = await means.launch(undefined);
  const refuse = (error: unknown): never => {
    signIns.set(key, { failures: [...failures, explainError(error)] });
    throw error;
  };
  await means.run(signIn, first).catch(refuse);
  await first.awaitQuiet('judge', signal);
  await first.noticeStored();
  const state = await first.app(signal).signedInState();
  const refusals = answeredWith(400, await first.requestLog());
  const endedAt = await addressOf(first, signal);
  const session = await launchAt(state, endedAt);
  const objection = await objectionTo(session);
  if (objection !== null)
    refuse(
      new UserError(
        [
          `After the sign-in, validWhen does not hold on the app's first page: ${inlineYaml(validWhen)}`,
          // Its advice would be to accept what a signed-out page shows.
          withoutRemedy(objection),
          ...refusals.map((line) => `In the sign-in, ${line}`),
        ].join('\n'),
        "check the sign-in's credentials and steps",
      ),
    );
  signIns.set(key, { state, endedAt, failures: [] });
  return session;
}

async function addressOf(session: Session, signal: AbortSignal): Promise<string | undefined> {
  return (await session.app(signal).snapshot({ only: [] })).url;
}

async function returnTo(page: string, session: Session, signal: AbortSignal): Promise<void> {
  if ((await addressOf(session, signal)) === page) return;
  const { reason } = await session.execute({ navigate: asLiteral(page) }, { signal });
  if (reason !== null)
    throw new UserError(`The page at which the sign-in ended did not open. ${reason}`);
}

/** What a refused sign-in shows must not be offered in place of what a check waits for. */
export function asSignInFailure(reason: string, isCheck: boolean): string {
  const advice =
    "\nTry: check the sign-in's credentials, and that a signed-in page shows exactly this";
  return `The sign-in failed. ${isCheck ? withoutRemedy(reason) + advice : reason}`;
}
