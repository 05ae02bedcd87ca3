import { ListChecks } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '../../core/base/wording.ts';
import { api } from '../host/host.ts';
import { act } from '../state/calls.ts';
import { useStudio } from '../state/studio.ts';
import { Button } from '../ui/Button.tsx';

/** Checks on what the recording and its replay both showed. */
export function AgreedChecks(): ReactNode {
  const checks = useStudio(({ flow, playback }) => flow?.proof === 'verified' && playback?.checks);
  if (!checks || checks.length === 0) return null;
  return (
    <div className="agreed-checks" role="group" aria-label="Suggested checks">
      <div className="row">
        <small className="grow">Seen in both runs</small>
        <Button
          look="outlined"
          icon={ListChecks}
          onClick={() => act(() => api.recorder.acceptChecks())}
        >
          Add {counted(checks.length, 'check')}
        </Button>
      </div>
      <ul>
        {checks.map(({ after, title }) => (
          <li key={after}>
            <small>After step {after + 1}:</small> {title}
          </li>
        ))}
      </ul>
    </div>
  );
}
