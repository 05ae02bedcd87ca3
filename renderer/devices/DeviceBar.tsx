import {
  ChevronDown,
  ChevronLeft,
  Circle,
  RotateCcwSquare,
  RotateCw,
  Smartphone,
  Square,
  Volume1,
  Volume2,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { MirrorInput } from '../../core/features/record/studio/calls.ts';
import type { DeviceInfo } from '../../core/services/studio/calls/devices.ts';
import { api } from '../host/host.ts';
import { send } from '../mirror/input-queue.ts';
import { InputButton } from '../mirror/InputButton.tsx';
import { act } from '../state/calls.ts';
import { isBusy, isLive, takesInput, useStudio } from '../state/studio.ts';
import { Button } from '../ui/Button.tsx';
import { Menu, MenuGroup, MenuItem } from '../ui/Menu.tsx';
import { deviceFacts, useDeviceLists } from './device-list.ts';
import './devices.css';
import { InstallDialog } from './InstallDialog.tsx';

type Platform = DeviceInfo['platform'];

/** What stands above a device's mirror, in place of an address bar. */
export function DeviceBar({ platform }: { platform: Platform }): ReactNode {
  const disabled = !useStudio(takesInput);
  const isLandscape = useStudio(
    ({ app }) => app.status === 'live' && app.viewport.width > app.viewport.height,
  );
  const button = (icon: typeof Circle, label: string, input: MirrorInput): ReactNode => (
    <InputButton icon={icon} label={label} input={input} />
  );
  return (
    <div className="pane-bar tight">
      {button(ChevronLeft, 'Back', { kind: 'back' })}
      {button(Circle, 'Home', { kind: 'pressButton', button: 'home' })}
      {platform === 'android' &&
        button(Square, 'Recent apps', { kind: 'pressButton', button: 'appSwitch' })}
      {button(Volume1, 'Volume down', { kind: 'pressButton', button: 'volumeDown' })}
      {button(Volume2, 'Volume up', { kind: 'pressButton', button: 'volumeUp' })}
      {button(RotateCcwSquare, 'Rotate', {
        kind: 'setOrientation',
        orientation: isLandscape ? 'portrait' : 'landscape',
      })}
      {button(RotateCw, 'Restart the app', { kind: 'relaunch' })}
      <input
        className="address"
        aria-label="Link to open"
        placeholder="Open a link, such as shop://cart"
        spellCheck={false}
        disabled={disabled}
        onKeyDown={({ key, currentTarget, nativeEvent }) => {
          const address = currentTarget.value.trim();
          if (key !== 'Enter' || nativeEvent.isComposing || !address) return;
          send({ kind: 'openUrl', address });
          currentTarget.value = '';
        }}
      />
      <DeviceMenu platform={platform} />
    </div>
  );
}

function DeviceMenu({ platform }: { platform: Platform }): ReactNode {
  const device = useStudio(({ app }) => (app.status === 'live' ? app.device : undefined));
  const [live, busy] = [useStudio(isLive), useStudio(isBusy)];
  const [isInstalling, setInstalling] = useState(false);
  const trigger = (
    <Button className="screen-preset" icon={Smartphone} label="Device" disabled={busy && live}>
      <span className="clip device-name">{device?.name ?? 'Choose a device'}</span>
      <ChevronDown />
    </Button>
  );
  return (
    <>
      <Menu align="end" trigger={trigger}>
        <Choices platform={platform} current={device?.id} />
        <MenuGroup>
          <MenuItem disabled={!device} onSelect={() => setInstalling(true)}>
            Install a build…
          </MenuItem>
          <MenuItem disabled={busy} onSelect={() => act(() => api.devices.release())}>
            Release the device
          </MenuItem>
        </MenuGroup>
      </Menu>
      {isInstalling && device && (
        <InstallDialog device={device} onClose={() => setInstalling(false)} />
      )}
    </>
  );
}

function Choices({
  platform,
  current,
}: {
  platform: Platform;
  current: string | undefined;
}): ReactNode {
  const list = useDeviceLists()?.find((one) => one.platform === platform);
  const absence = !list ? 'Looking for devices' : (list.fault?.message ?? 'No device is connected');
  return (
    <MenuGroup title="Devices">
      {!list?.devices.length && (
        <MenuItem disabled onSelect={() => {}}>
          {absence}
        </MenuItem>
      )}
      {list?.devices.map((device) => (
        <MenuItem
          key={device.id}
          title={device.fault?.remedy ?? device.id}
          disabled={device.fault !== undefined}
          current={device.id === current}
          onSelect={() => act(() => api.devices.use({ platform, id: device.id }))}
        >
          {device.name} <span className="muted">{deviceFacts(device)}</span>
        </MenuItem>
      ))}
    </MenuGroup>
  );
}
