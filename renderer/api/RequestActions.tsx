import { CircleCheck, Drama, Sprout } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RequestName } from '../../core/services/studio/calls/state.ts';
import { api } from '../host/host.ts';
import { act } from '../state/calls.ts';
import { Button } from '../ui/Button.tsx';

const USES = [
  ['assertion', CircleCheck, 'Assert this request'],
  ['mock', Drama, 'Mock this answer'],
  ['setup', Sprout, 'Send this as set-up'],
] as const;

export function RequestActions({
  entry: { method, url, durationMs },
}: {
  entry: RequestName;
}): ReactNode {
  return (
    <span className="request-actions">
      {USES.map(([as, icon, label]) => (
        <Button
          key={as}
          icon={icon}
          label={label}
          onClick={() => act(() => api.apiTests.useRequest({ method, url, durationMs, as }))}
        />
      ))}
    </span>
  );
}
