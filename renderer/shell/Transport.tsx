import {
  ChevronDown,
  Circle,
  FastForward,
  Pause,
  Play,
  ShieldCheck,
  Square,
  StepForward,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { CommandButton, CommandItem } from '../commands/CommandButton.tsx';
import { isRecording, isRunning, useStudio } from '../state/studio.ts';
import { Button } from '../ui/Button.tsx';
import { Menu } from '../ui/Menu.tsx';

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
      <Menu trigger={<Button icon={ChevronDown} label="Other ways to record" />}>
        <CommandItem command="record.inWindow" />
        <CommandItem command="record.signedIn" />
        <CommandItem command="record.intoSetup" />
        <CommandItem command="record.intoCleanup" />
        <CommandItem command="record.addParty" />
        <CommandItem command="ai.goal" />
      </Menu>
      <CommandButton command="run.all" look="outlined" icon={Play}>
        Run
      </CommandButton>
      <CommandButton command="run.step" icon={StepForward} />
      <CommandButton
        command={running ? 'run.pause' : 'run.resume'}
        icon={running ? Pause : FastForward}
      />
      <CommandButton command="run.stop" icon={Square} />
      <CommandButton command="run.check" icon={ShieldCheck} />
    </>
  );
}
