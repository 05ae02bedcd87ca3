import { ArrowLeft, ArrowRight, ChevronDown, Monitor, RotateCw, Smartphone } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { SCREEN_PRESETS } from '../../core/services/studio/calls/screens.ts';
import { api } from '../host/host.ts';
import { targetInUse } from '../start/target.ts';
import { act } from '../state/calls.ts';
import { isBusy, takesInput, useStudio } from '../state/studio.ts';
import { Button } from '../ui/Button.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { send } from './input-queue.ts';
import { InputButton } from './InputButton.tsx';

export function AddressBar(): ReactNode {
  const url = useStudio((state) =>
    state.app.status === 'live' ? state.app.url : targetInUse(state)?.url,
  );
  const disabled = !useStudio(takesInput);
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <div className="pane-bar tight">
      <InputButton icon={ArrowLeft} label="Back" input={{ kind: 'back' }} />
      <InputButton icon={ArrowRight} label="Forward" input={{ kind: 'forward' }} />
      <InputButton icon={RotateCw} label="Reload" input={{ kind: 'reload' }} />
      <input
        className="address"
        aria-label="Address"
        spellCheck={false}
        disabled={disabled}
        value={typed ?? url ?? ''}
        onChange={(event) => setTyped(event.target.value)}
        onFocus={(event) => event.target.select()}
        onBlur={() => setTyped(null)}
        onKeyDown={({ key, currentTarget, nativeEvent }) => {
          if (nativeEvent.isComposing || (key !== 'Enter' && key !== 'Escape')) return;
          const address = currentTarget.value.trim();
          if (key === 'Enter' && address) send({ kind: 'navigate', address });
          setTyped(null);
        }}
      />
      <ScreenMenu />
    </div>
  );
}

const SIZE = /^(\d+)x(\d+)$/;
const screenName = (screen: string): string => screen.replace(SIZE, '$1 × $2');

function ScreenMenu(): ReactNode {
  const target = useStudio(targetInUse);
  const busy = useStudio(isBusy);
  if (!target) return null;
  const trigger = (
    <Button
      className="screen-preset"
      icon={SIZE.test(target.screen) ? Monitor : Smartphone}
      label={
        busy ? 'The screen stays as it is while recording or running' : 'Screen of this target'
      }
      disabled={busy}
    >
      {screenName(target.screen)}
      <ChevronDown />
    </Button>
  );
  return (
    <Menu align="end" trigger={trigger}>
      {SCREEN_PRESETS.map((screen) => (
        <MenuItem
          key={screen}
          current={screen === target.screen}
          onSelect={() => act(() => api.project.saveTarget({ ...target, screen }))}
        >
          {screenName(screen)}
        </MenuItem>
      ))}
    </Menu>
  );
}
