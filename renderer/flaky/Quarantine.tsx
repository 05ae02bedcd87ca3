import { CirclePause, CirclePlay } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Quarantine } from '../../core/features/lab/studio/calls.ts';
import { api } from '../host/host.ts';
import { act } from '../state/calls.ts';
import { isBusy, useStudio } from '../state/studio.ts';
import { Button } from '../ui/Button.tsx';

export function QuarantineMark({ quarantine }: { quarantine: Quarantine | undefined }): ReactNode {
  if (!quarantine) return null;
  const { reason, until, hasExpired } = quarantine;
  return (
    <span
      className={`badge ${hasExpired ? 'bad' : 'warn'}`}
      title={until ? `${reason} (until ${until})` : reason}
    >
      {hasExpired ? 'Quarantine expired' : 'In quarantine'}
    </span>
  );
}

interface Props {
  id: number;
  quarantine: Quarantine | undefined;
  onChanged: () => void;
}

export function QuarantineButton({ id, quarantine, onChanged }: Props): ReactNode {
  const busy = useStudio(isBusy);
  const isOn = quarantine?.hasExpired === false;
  return (
    <Button
      look="outlined"
      icon={isOn ? CirclePlay : CirclePause}
      label="A scenario in quarantine still runs, but its failure does not fail the run."
      disabled={busy}
      onClick={() => act(() => api.lab.quarantine({ id, on: !isOn }).then(onChanged))}
    >
      {isOn ? 'End the quarantine' : 'Quarantine'}
    </Button>
  );
}
