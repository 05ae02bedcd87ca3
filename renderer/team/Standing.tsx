import { type ReactNode, useCallback, useEffect } from 'react';
import { wordsOnMain } from '../../core/hosts/team/addresses.ts';
import { chosenProject, team } from '../host/host.ts';
import { useAnswer } from '../state/calls.ts';
import { showRun } from '../state/view.ts';
import { Button } from '../ui/Button.tsx';
import { addressIn } from './state.ts';

/** Whether a failure is new. It also takes the pages to the project of the run. */
export function Standing({ uuid, sid }: { uuid: string; sid: string }): ReactNode {
  const { value } = useAnswer(useCallback(() => team.runs.standing({ uuid }), [uuid]));
  const project = value?.project;
  useEffect(() => {
    if (project && project !== chosenProject()) location.replace(addressIn(project));
  }, [project]);
  const onMain = value?.onMain[sid];
  if (!onMain) return null;
  const { result } = onMain;
  return (
    <p className="run-note">
      {wordsOnMain(onMain)}
      {result && (
        <Button className="link" onClick={() => showRun(result.uuid, result.sid)}>
          Open {result.runId}
        </Button>
      )}
    </p>
  );
}
