import type { Picture } from '../../engine/driver.ts';
import type { Session } from '../../engine/session/session.ts';
import { stepTitle } from '../../language/steps/step.ts';
import type { AgentSession } from './agent-session.ts';

/** An agent's session as an onlooker sees it. */
export interface Glimpse {
  target: string;
  steps: string[];
  /** Only if it is newer than the one that the onlooker has. */
  frame?: { sequence: number; format: Picture['format']; base64: string };
}

const latest = new WeakMap<Session, { sequence: number; picture?: Picture }>();
let frames = 0;

/** The screen is streamed only once somebody has asked for a frame after `sequence`. */
export async function glimpseOf(
  { pilot }: AgentSession,
  sequence?: number,
): Promise<Glimpse | null> {
  if (!pilot) return null;
  const { session, steps } = pilot;
  if (sequence !== undefined && !latest.has(session)) {
    latest.set(session, { sequence });
    await session.app().frames((picture) => latest.set(session, { sequence: ++frames, picture }));
  }
  const shown = latest.get(session);
  const picture =
    sequence !== undefined && shown?.sequence !== sequence ? shown?.picture : undefined;
  return {
    target: session.target.name,
    steps: steps.map((step) => session.masker.text(stepTitle(step))),
    frame: shown &&
      picture && {
        sequence: shown.sequence,
        format: picture.format,
        base64: Buffer.from(picture.data).toString('base64'),
      },
  };
}
