import { UserError } from '../../base/errors.ts';
import { inlineYaml } from '../../language/element/inline-yaml.ts';
import type { LocatedStep, Scenario } from '../../language/scenario/scenario.ts';
import type { Session } from '../session/session.ts';
import { answeredWith } from './clues.ts';

export interface SignInMeans {
  /** Starts the app afresh, with that state if given. */
  launch(signedIn: string | undefined): Promise<Session>;
  run(steps: LocatedStep[], session: Session): Promise<void>;
  /** The states that this worker has made. */
  signIns: Map<string, string>;
  engine: string | undefined;
  manualSignIn(name: string): string | undefined;
  signal: AbortSignal;
}

/** The session in which the scenario's steps start, signed in if its preconditions ask for that. */
export async function launchSignedIn(
  { preconditions, signIn = [] }: Scenario,
  means: SignInMeans,
): Promise<Session> {
  const { signIns, signal } = means;
  const wanted = preconditions?.session;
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
  const key = JSON.stringify([means.engine, signIn.map(({ value }) => value)]);
  if (signIns.has(key)) {
    const session = await means.launch(signIns.get(key));
    if ((await objectionTo(session)) === null) return session;
    signal.throwIfAborted();
    signIns.delete(key);
  }

  const first = await means.launch(undefined);
  await means.run(signIn, first);
  await first.awaitQuiet('judge', signal);
  await first.noticeStored();
  const state = await first.app(signal).signedInState();
  const refusals = answeredWith(400, await first.requestLog());
  const session = await means.launch(state);
  const objection = await objectionTo(session);
  if (objection !== null)
    throw new UserError(
      [
        `After the sign-in, validWhen does not hold on the app's first page: ${inlineYaml(validWhen)}`,
        // Its advice would be to accept what a signed-out page shows.
        objection.replace(/\nTry: .*$/, ''),
        ...refusals.map((line) => `In the sign-in, ${line}`),
      ].join('\n'),
      "check the sign-in's credentials and steps",
    );
  signIns.set(key, state);
  return session;
}
