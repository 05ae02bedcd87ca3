import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { takesInput, useStudio } from '../state/studio.ts';
import { Button } from '../ui/Button.tsx';
import { send } from './input-queue.ts';

export function TabStrip(): ReactNode {
  const tabs = useStudio(({ app }) => (app.status === 'live' ? app.tabs : undefined));
  const disabled = !useStudio(takesInput);
  if (!tabs || tabs.length < 2) return null;
  return (
    <div className="pane-bar tight tab-strip" role="group" aria-label="Tabs of the app">
      {tabs.map(({ id, title, url, isCurrent }) => (
        <Button
          key={id}
          label={url}
          aria-pressed={isCurrent}
          disabled={disabled}
          onClick={() => send({ kind: 'switchTab', id })}
        >
          <span className="clip">{title || url}</span>
        </Button>
      ))}
      <Button
        icon={X}
        label="Close the current tab"
        disabled={disabled}
        onClick={() => send({ kind: 'closeTab' })}
      />
    </div>
  );
}
