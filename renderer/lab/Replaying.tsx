import type { ReactNode } from 'react';
import { CommandButton } from '../commands/CommandButton.tsx';
import { useStudio } from '../state/studio.ts';
import { StatusIcon } from '../ui/StatusIcon.tsx';

/** What the lab is doing, with a way to stop it. */
export function Replaying(): ReactNode {
  const replaying = useStudio((state) => state.replaying);
  const isAuthoring = useStudio((state) => state.isAuthoring);
  return (
    replaying && (
      <>
        <StatusIcon status="running" />
        <span className="clip" role="status" aria-label="Lab">
          {replaying}
        </span>
        {isAuthoring && (
          <CommandButton command="ai.takeOver" className="link">
            Take over
          </CommandButton>
        )}
        <CommandButton command="run.stop" className="link">
          Cancel
        </CommandButton>
      </>
    )
  );
}
