import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import { attemptOutline } from '../../engine/evidence/run-folder.ts';
import { pageCalls, type Files, type RunChoices } from './page-calls.ts';

/** One attempt at a job. A later attempt ends its holder's claim. */
const claim = z.object({ id: z.uuid(), attempt: z.int().min(0) });

export type Claim = z.output<typeof claim>;

export interface Lease extends Claim {
  run: string;
  position: number;
  /** Where to PUT the zip of its evidence. */
  upload: string;
}

/** What a worker needs for every job of one run. */
export interface Briefing {
  org: string;
  files: Files;
  /** By hash. */
  downloads: Record<string, string>;
  isFromGit: boolean;
  choices: RunChoices;
  /** The places, in the loaded suite, of the run's scenarios. */
  selection: number[];
  secrets: Record<string, string>;
}

const offer = z.object({ worker: z.string().min(1).max(200), capabilities: z.array(z.string()) });
export type Offer = z.infer<typeof offer>;

export const serverCalls = {
  ...pageCalls,
  work: {
    lease: oc.input(offer).output(type<Lease | null>()),
    brief: oc.input(claim).output(type<Briefing>()),
    heartbeat: oc
      .input(claim.extend({ log: z.string() }))
      .output(type<{ isHeld: boolean; isCancelled: boolean; upload?: string }>()),
    finish: oc
      .input(
        claim.extend({
          log: z.string(),
          /** Asks for the next job in the same call. */
          offer: offer.optional(),
          outcome: z.union([
            z.object({
              scenarios: z.array(attemptOutline),
              yaml: z.string(),
              backend: z.string(),
              reusedServer: z.string().optional(),
              hasEvidence: z.boolean(),
            }),
            z.object({ fault: z.string() }),
          ]),
        }),
      )
      .output(type<{ isAccepted: boolean; next?: Lease | null }>()),
  },
};
