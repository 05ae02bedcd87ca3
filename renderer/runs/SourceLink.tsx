import { FilePen } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../host/host.ts';
import { act } from '../state/calls.ts';
import { isBusy, useStudio } from '../state/studio.ts';
import { showLine } from '../state/view.ts';
import { Button } from '../ui/Button.tsx';

export function SourceLink({ file, line }: { file: string; line: number }): ReactNode {
  const isOpen = useStudio((state) => state.flow?.file === file);
  const canOpen = useStudio((state) => !isBusy(state) && !!state.project?.flows.includes(file));
  const open = (): void =>
    act(async () => {
      if (!isOpen) await api.flow.open({ file });
      showLine(line);
    });
  if (!isOpen && !canOpen) return <code className="clip muted source">{`${file}:${line}`}</code>;
  return (
    <Button
      className="link source"
      icon={FilePen}
      label="Open the flow at this line"
      onClick={open}
    >
      <code className="clip">{`${file}:${line}`}</code>
    </Button>
  );
}
