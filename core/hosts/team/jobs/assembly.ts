// The manifest of a run, from the results of its jobs. The server and the client make the same.
import {
  matrixOf,
  type Manifest,
  recordOfFault,
  type Stub,
} from '../../../engine/evidence/manifest.ts';
import type { Masked } from '../../../engine/evidence/masking/masked.ts';
import { runPasses } from '../../../engine/evidence/verdict.ts';
import { hashOf } from '../../../engine/run/records.ts';
import type { JobResult } from '../page-calls.ts';

export function resultOfFault(stub: Stub, fault: string): JobResult {
  const record = recordOfFault(stub, fault, Date.now() / 1000);
  return { scenarios: [record], yaml: `- name: ${JSON.stringify(stub.scenario)}\n` };
}

export function assemble(
  blank: Manifest,
  results: (JobResult & { position: number })[],
): { manifest: Manifest; yaml: Masked } {
  const inOrder = results.toSorted((a, b) => a.position - b.position);
  const scenarios = inOrder.flatMap(({ scenarios: records, position: yaml_index }) =>
    records.map((record) => ({
      ...record,
      yaml_index,
      earlier_attempts: record.earlier_attempts?.map((one) => ({ ...one, yaml_index })),
    })),
  );
  // Each worker has masked its own.
  const yaml = inOrder.map((result) => result.yaml).join('') as Masked;
  const manifest: Manifest = {
    ...blank,
    ok: runPasses(scenarios),
    backend: inOrder.find(({ backend }) => backend)?.backend ?? blank.backend,
    reused_server: inOrder.find((one) => one.reusedServer)?.reusedServer as Masked | undefined,
    duration_s: Number(Math.max(Date.now() / 1000 - blank.started_at, 0).toFixed(3)),
    provenance: { ...blank.provenance, scenarioHash: hashOf(yaml) },
    matrix: matrixOf(scenarios),
    scenarios,
  };
  return { manifest, yaml };
}
