// The calls on the API behind the screen.
import { oc, type } from '@orpc/contract';
import { z } from 'zod';

const request = z.object({ method: z.string(), url: z.string(), durationMs: z.number() });

export type RequestUse = 'mock' | 'assertion' | 'setup';

export interface OperationRow {
  id: string;
  method: string;
  path: string;
  /** The scenarios that send it, or that assert that the app does. `position` counts those of the file. */
  testedBy: { name: string; file: string; position: number }[];
  /** Absent without both a contract and a source. */
  drift?: { status: 'matched' | 'undocumented' | 'unimplemented'; place: string };
}

export interface Operations {
  rows: OperationRow[];
  /** Why scenarios do not load, and so test nothing. */
  faults: string[];
}

export interface Planned {
  file: string;
  scenarios: number;
  /** The scenarios that did not compile. */
  leftOut: { name: string; reason: string }[];
}

export const apiTests = {
  /** Writes it into the open flow. */
  useRequest: oc.input(request.extend({ as: z.enum(['mock', 'assertion', 'setup']) })),
  operations: oc.output(type<Operations>()),
  /** Saves what `reins plan --all` would, as a new flow. */
  planAll: oc.output(type<Planned>()),
};
