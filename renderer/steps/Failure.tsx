import { Play, RefreshCw, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { inlineYaml } from '../../core/language/element/inline-yaml.ts';
import type { PlaybackView } from '../../core/services/studio/calls/state.ts';
import { runCommand } from '../commands/run-command.ts';
import { api } from '../host/host.ts';
import { Grade } from '../inspector/Grade.tsx';
import { lightUp } from '../inspector/linking.ts';
import { act } from '../state/calls.ts';
import { isLive, useStudio } from '../state/studio.ts';
import { showLine, showRun } from '../state/view.ts';
import { Button } from '../ui/Button.tsx';
import { retarget, selectStep } from './actions.ts';
import { Difference } from './Difference.tsx';

export type PlaybackFailure = NonNullable<PlaybackView['failure']>;

export function Failure({ failure }: { failure: PlaybackFailure }): ReactNode {
  const { index, line, reason, alternatives, isSelector, difference, mayRetry } = failure;
  const runUuid = useStudio((state) => state.playback?.runUuid);
  const live = useStudio(isLive);
  const tryAgain = (): void => {
    selectStep(index);
    runCommand('run.fromHere');
  };
  return (
    <div className="failure">
      <pre className="reason" role="alert">
        {reason}
      </pre>
      {difference && <Difference difference={difference} />}
      {index !== null && alternatives.length > 0 && (
        <div role="group" aria-label="Other selectors">
          <small>These find the element now. Choose one to use it:</small>
          {alternatives.map(({ selector, grade, reason: why }, at) => (
            <button
              key={at}
              className="alternative"
              title={why}
              onClick={() => retarget(index, selector)}
              onMouseEnter={() => lightUp(selector)}
              onMouseLeave={() => lightUp(undefined)}
            >
              <code className="grow">{inlineYaml(selector)}</code>
              <Grade grade={grade} />
            </button>
          ))}
        </div>
      )}
      <div className="row">
        {mayRetry && (
          <Button look="outlined" icon={RefreshCw} onClick={() => act(() => api.recorder.retry())}>
            Try other forms…
          </Button>
        )}
        {index !== null && live && !difference && (
          <Button look="outlined" icon={Play} onClick={tryAgain}>
            Run from here
          </Button>
        )}
        {runUuid && isSelector && (
          <Button
            look="outlined"
            icon={Wrench}
            onClick={() => showRun(runUuid, null, { kind: 'repair' })}
          >
            Repair…
          </Button>
        )}
        <Button look="outlined" onClick={() => showLine(line)}>
          Go to line {line}
        </Button>
      </div>
    </div>
  );
}
