import { Smartphone, TriangleAlert } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import type { DeviceInfo } from '../../core/services/studio/calls/devices.ts';
import { CommandButton } from '../commands/CommandButton.tsx';
import { api } from '../host/host.ts';
import { RecordForm } from '../start/RecordForm.tsx';
import { targetInUse } from '../start/target.ts';
import { useAnswer } from '../state/calls.ts';
import { useStudio } from '../state/studio.ts';
import { Button } from '../ui/Button.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { deviceFacts, useDeviceLists } from './device-list.ts';
import './devices.css';
import { InstallDialog } from './InstallDialog.tsx';

/** The start of a recording on a phone or a Simulator. */
export function DeviceForm(): ReactNode {
  const lists = useDeviceLists();
  const target = useStudio(targetInUse);
  const [chosenId, setChosenId] = useState<string>();
  const [isInstalling, setInstalling] = useState(false);
  const all = (lists ?? [])
    .flatMap(({ devices }) => devices)
    .sort((a, b) => Number(a.state === 'off') - Number(b.state === 'off'));
  const ready = all.filter(({ state }) => state === 'ready');
  const chosen =
    all.find(({ id }) => id === chosenId) ??
    ready.find(({ platform }) => platform === target?.platform) ??
    ready[0] ??
    all[0];
  const [androidFault, iosFault] = ['android', 'ios'].map(
    (name) => lists?.find(({ platform }) => platform === name)?.fault,
  );

  return (
    <section aria-label="Devices">
      {!lists && (
        <p className="row muted" role="status">
          <StatusIcon status="running" /> Looking for devices
        </p>
      )}
      {all.length > 0 && (
        <div className="card device-list" role="radiogroup" aria-label="Device">
          {all.map((device) => (
            <label key={device.id} className="row start-row" title={device.id}>
              <input
                type="radio"
                name="device"
                checked={device === chosen}
                onChange={() => setChosenId(device.id)}
              />
              <b className="clip">{device.name}</b>
              <span className="muted clip grow">{deviceFacts(device)}</span>
              {device.fault ? (
                <TriangleAlert className="troubled" />
              ) : (
                <code className="muted clip device-id">{device.id}</code>
              )}
            </label>
          ))}
        </div>
      )}
      {lists && all.length === 0 && (
        <>
          <p className="card no-device" role="status">
            <Smartphone /> No device yet. Start an emulator or a Simulator, or plug in an Android
            phone with USB debugging on. It appears here by itself.
          </p>
          <FaultNote fault={androidFault} />
          {iosFault && <small className="muted">{iosFault.message}</small>}
        </>
      )}
      <FaultNote fault={chosen?.fault ?? null} />
      {chosen && !chosen.fault && <AppForm device={chosen} isInstalling={isInstalling} />}
      <div className="row">
        {chosen?.state === 'ready' && (
          <Button className="link" onClick={() => setInstalling(true)}>
            Install a build…
          </Button>
        )}
        <CommandButton command="inspect.dump" titled className="link" />
      </div>
      {isInstalling && chosen && (
        <InstallDialog device={chosen} onClose={() => setInstalling(false)} />
      )}
    </section>
  );
}

function AppForm({
  device,
  isInstalling,
}: {
  device: DeviceInfo;
  isInstalling: boolean;
}): ReactNode {
  const target = useStudio(targetInUse);
  const { id, platform } = device;
  // Once the install dialog closes, there may be a new app.
  const asks = device.state === 'ready' && !isInstalling;
  const { value: apps = [] } = useAnswer(
    useCallback(async () => (asks ? api.devices.apps({ platform, id }) : []), [id, platform, asks]),
  );
  const onlyApp = apps.length === 1 ? apps[0] : undefined;
  return (
    <RecordForm
      device={{ platform, id }}
      apps={apps}
      proposed={target?.platform === platform ? target.appId : onlyApp}
    />
  );
}
