import { Circle, FastForward, Pause, Play, Square, StepForward } from 'lucide-react';
import type { ReactNode } from 'react';
import { CommandButton } from '../commands/CommandButton.tsx';
import { isRecording, isRunning, useStudio } from '../state/studio.ts';

export function Transport(): ReactNode {
  const recording = useStudio(isRecording);
  const running = useStudio(isRunning);
  return (
    <>
      <CommandButton
        command="record.toggle"
        className="record"
        look={recording ? 'danger' : 'outlined'}
        icon={recording ? Square : Circle}
      >
        {recording ? 'Stop recording' : 'Record'}
      </CommandButton>
      <CommandButton command="run.all" look="outlined" icon={Play}>
        Run
      </CommandButton>
      <CommandButton command="run.step" icon={StepForward} />
      <CommandButton
        command={running ? 'run.pause' : 'run.resume'}
        icon={running ? Pause : FastForward}
      />
      <CommandButton command="run.stop" icon={Square} />
    </>
  );
}
