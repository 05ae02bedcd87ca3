import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStudio } from '../state/studio.ts';
import { InputButton } from './InputButton.tsx';

export function TabStrip(): ReactNode {
  const tabs = useStudio(({ app }) => (app.status === 'live' ? app.tabs : undefined));
  if (!tabs || tabs.length < 2) return null;
  return (
    <div className="pane-bar tight tab-strip" role="group" aria-label="Tabs of the app">
      {tabs.map(({ id, title, url, isCurrent }) => (
        <InputButton
          key={id}
          label={url}
          aria-pressed={isCurrent}
          input={{ kind: 'switchTab', id }}
        >
          <span className="clip">{title || url}</span>
        </InputButton>
      ))}
      <InputButton icon={X} label="Close the current tab" input={{ kind: 'closeTab' }} />
    </div>
  );
}
