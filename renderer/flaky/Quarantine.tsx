import { CirclePause, CirclePlay } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Quarantine } from '../../core/features/lab/studio/calls.ts';
import { rowIn } from '../../core/language/scenario/names.ts';
import { api } from '../host/host.ts';
import { act } from '../state/calls.ts';
import { isBusy, useStudio } from '../state/studio.ts';
import { useMayChangeFiles, useTeam } from '../team/state.ts';
import { Button } from '../ui/Button.tsx';
import { FormModal } from '../ui/Modal.tsx';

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
  /** As a run names it. */
  scenario: string;
  quarantine: Quarantine | undefined;
  onChanged: () => void;
}

export function QuarantineButton({ id, scenario, quarantine, onChanged }: Props): ReactNode {
  const busy = useStudio(isBusy);
  const isOn = quarantine?.hasExpired === false;
  const [isAsking, setAsking] = useState(false);
  const row = rowIn(scenario);
  const project = useTeam((state) => state.project?.name);
  if (!useMayChangeFiles()) return null;
  const toggle = async (): Promise<void> => {
    await api.lab.quarantine({ id, on: !isOn });
    setAsking(false);
    onChanged();
  };
  return (
    <>
      <Button
        look="outlined"
        icon={isOn ? CirclePlay : CirclePause}
        label={`A scenario in quarantine still runs, but its failure does not fail the run.${project ? ` This changes its file in ${project}.` : ''}`}
        disabled={busy}
        onClick={() => (row && !isOn ? setAsking(true) : act(toggle))}
      >
        {isOn ? 'End the quarantine' : row ? 'Quarantine all rows…' : 'Quarantine'}
      </Button>
      {isAsking && (
        <FormModal
          title="Quarantine the whole scenario?"
          description={`A quarantine cannot hold for row ${row} alone. Until you end it, no failure of any of this scenario's rows fails a run.`}
          submit="Quarantine all rows"
          onClose={() => setAsking(false)}
          onSubmit={toggle}
        />
      )}
    </>
  );
}
