import {
  CheckCheck,
  Maximize2,
  Minimize2,
  Snowflake,
  SquareDashedMousePointer,
  ZoomIn,
} from 'lucide-react';
import { type ReactNode, useCallback } from 'react';
import { counted } from '../../core/base/wording.ts';
import { describeHealth } from '../../core/language/element/ranking/id-health.ts';
import type { ElementTree } from '../../core/language/element/tree.ts';
import type { StudioState } from '../../core/services/studio/calls/state.ts';
import { CommandButton } from '../commands/CommandButton.tsx';
import { keysOf } from '../commands/keys.ts';
import { parsedFlow } from '../flow/parsed.ts';
import { PlaybackBar } from '../flow/PlaybackBar.tsx';
import { api } from '../host/host.ts';
import { idMarks } from '../inspector/id-marks.ts';
import { type Mode, useInspector } from '../inspector/store.ts';
import { useAnswer } from '../state/calls.ts';
import { isFrozen, isLive, isRecording, isRunning, useStudio } from '../state/studio.ts';
import { useView } from '../state/view.ts';

const MODE_HINTS = {
  pick: 'Arrows walk, Space cycles, Esc leaves',
  assert: 'Click what must be true. Esc leaves',
  repick: 'Click the new target. Esc leaves',
};

function hintFor(mode: Mode, state: StudioState): string {
  if (!isLive(state)) return '';
  if (isRunning(state)) return 'The run has the app';
  if (mode !== 'interact') return MODE_HINTS[mode];
  if (isFrozen(state)) return 'Frozen. Click to inspect';
  if (state.recording?.inWindow) return 'Use the app in its own window';
  const wayOut = `${keysOf('view.nextPane')} leaves the app`;
  return isRecording(state) ? `Hold Alt to inspect. ${wayOut}` : `Not recording. ${wayOut}`;
}

export function ModeBar(): ReactNode {
  const mode = useInspector((state) => state.mode);
  const frozen = useStudio(isFrozen);
  const recording = useStudio(isRecording);
  const isAlone = useView((view) => view.isMirrorAlone);
  const isFullSize = useView((view) => view.isFullSize);
  const hint = useStudio((state) => hintFor(mode, state));
  return (
    <div className="pane-bar tight mode-bar">
      {recording && <b className="recording-badge">Recording</b>}
      <CommandButton
        command="inspect.pick"
        icon={SquareDashedMousePointer}
        aria-pressed={mode === 'pick' || mode === 'repick'}
      >
        Pick
      </CommandButton>
      <CommandButton command="inspect.assert" icon={CheckCheck} aria-pressed={mode === 'assert'}>
        Assert
      </CommandButton>
      <CommandButton command="inspect.freeze" icon={Snowflake} aria-pressed={frozen}>
        Freeze
      </CommandButton>
      {isAlone && (recording ? <StepCount /> : <PlaybackBar />)}
      <Legend fallback={hint} />
      <CommandButton
        command="view.fullSize"
        icon={ZoomIn}
        aria-pressed={isFullSize}
        {...(isFullSize && { label: 'Alt and the wheel move the picture. Fit it in its pane' })}
      >
        100%
      </CommandButton>
      {isAlone ? (
        <CommandButton command="view.mirrorAlone" icon={Minimize2} label="Show the panes" showKeys>
          Show the panes
        </CommandButton>
      ) : (
        <CommandButton command="view.mirrorAlone" icon={Maximize2} />
      )}
    </div>
  );
}

/** Stands in for the list of steps while that is hidden. */
function StepCount(): ReactNode {
  const count = useStudio((state) => parsedFlow(state).scenario?.steps.length ?? 0);
  return (
    <span className="badge" role="status" aria-label="Steps so far">
      {counted(count, 'step')}
    </span>
  );
}

function Legend({ fallback }: { fallback: string }): ReactNode {
  const tree = useInspector((state) =>
    state.marksIds && state.mode === 'interact' ? state.tree : null,
  );
  return tree ? <IdLegend tree={tree} /> : <small className="clip grow hint">{fallback}</small>;
}

const GRADE_TONES = { Ready: 'good', Partial: 'warn', Blocked: 'bad' };

function IdLegend({ tree }: { tree: ElementTree }): ReactNode {
  const { value: health } = useAnswer(
    useCallback(async () => tree && api.inspector.health(), [tree]),
  );
  const { missing, duplicate } = idMarks(tree);
  return (
    <div className="row grow hint" role="status" aria-label="Ids">
      <span className={missing.length > 0 ? 'badge warn' : 'badge'}>
        {missing.length} without an id
      </span>
      <span className={duplicate.length > 0 ? 'badge bad' : 'badge'}>
        {duplicate.length} sharing an id
      </span>
      {health && (
        <span className={`badge ${GRADE_TONES[health.grade]}`} title={describeHealth(health)}>
          {health.grade}
        </span>
      )}
    </div>
  );
}
