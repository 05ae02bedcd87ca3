import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { AssertionRecord } from '../../core/engine/evidence/manifest.ts';
import type { AttemptName } from '../../core/services/studio/calls/runs.ts';
import { api } from '../host/host.ts';
import { useAttempt } from '../state/calls.ts';
import { Button } from '../ui/Button.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';

export function Approve({ check, ...name }: AttemptName & { check: AssertionRecord }): ReactNode {
  const { pending, fault, start } = useAttempt();
  const [saved, setSaved] = useState<string>();
  const actual = (check.visual ?? check.golden)?.actual ?? '';
  const approve = async (): Promise<void> =>
    setSaved((await api.runs.approve({ ...name, actual })).file);
  return saved ? (
    <span className="badge good" role="status">
      <Check />
      Saved as {saved}
    </span>
  ) : (
    <>
      <Button look="primary" icon={Check} disabled={pending} onClick={() => start(approve)}>
        Approve
      </Button>
      <FaultNote fault={fault} />
    </>
  );
}
