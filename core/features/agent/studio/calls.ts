import { oc, type } from '@orpc/contract';
import { z } from 'zod';

export const agent = {
  /** The screen of a coding agent's own session, if it is newer than `after`. */
  frame: oc
    .input(z.object({ after: z.int() }))
    .output(type<{ sequence: number; picture: Blob } | null>()),
};
