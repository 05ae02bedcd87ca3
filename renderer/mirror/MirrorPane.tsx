import { AppWindow, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Size } from '../../core/language/element/element.ts';
import type { AppView } from '../../core/services/studio/calls/state.ts';
import { CommandButton } from '../commands/CommandButton.tsx';
import { DeviceBar } from '../devices/DeviceBar.tsx';
import { devicePlatform } from '../start/target.ts';
import { isFrozen, isRecording, useStudio } from '../state/studio.ts';
import { useView } from '../state/view.ts';
import { Empty } from '../ui/Empty.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { AddressBar } from './AddressBar.tsx';
import { useResponse } from './input-queue.ts';
import './mirror.css';
import { ModeBar } from './ModeBar.tsx';
import { PartySwitch } from './Parties.tsx';
import { Screen } from './Screen.tsx';
import { Suggestions } from './Suggestions.tsx';
import { TabStrip } from './TabStrip.tsx';

export function MirrorPane(): ReactNode {
  const app = useStudio((state) => state.app);
  const recording = useStudio(isRecording);
  const frozen = useStudio(isFrozen);
  const platform = useStudio(devicePlatform);
  const isFullSize = useView((view) => view.isFullSize);
  const inputFault = useResponse((response) => response.fault);

  // The last picture stays, dimmed, while the app restarts or is lost.
  const [viewport, setViewport] = useState<Size | null>(null);
  if (app.status === 'live' && app.viewport !== viewport) setViewport(app.viewport);
  if (app.status === 'closed' && viewport) setViewport(null);

  return (
    <section
      className="pane mirror"
      aria-label="Mirror"
      data-pane
      data-recording={recording}
      data-frozen={frozen}
    >
      <PartySwitch />
      <TabStrip />
      {platform ? <DeviceBar platform={platform} /> : <AddressBar />}
      <div className="stage">
        {viewport && (
          <div className="screen-scroller" data-full-size={isFullSize}>
            <Screen viewport={viewport} />
          </div>
        )}
        {app.status !== 'live' && (
          <div className="stage-note">
            <Absence app={app} />
          </div>
        )}
        {app.status === 'live' && inputFault && (
          <div className="stage-note top">
            <FaultNote fault={inputFault} />
          </div>
        )}
      </div>
      {recording && <Suggestions />}
      <ModeBar />
    </section>
  );
}

function Absence({ app }: { app: Exclude<AppView, { status: 'live' }> }): ReactNode {
  const recording = useStudio(isRecording);
  if (app.status === 'closed') {
    return (
      <Empty
        icon={AppWindow}
        title="The app is not open"
        hint="Run the flow to watch it here, or open the app to inspect it."
      >
        <CommandButton command="run.all" titled look="primary" icon={Play} showKeys />
        <CommandButton command="app.connect" look="outlined">
          Open the app
        </CommandButton>
      </Empty>
    );
  }
  if (app.status === 'starting') {
    return (
      <div className="row starting" role="status">
        <StatusIcon status="running" />
        <span className="clip">{app.activity}</span>
        <CommandButton command="run.stop" className="link">
          Cancel
        </CommandButton>
      </div>
    );
  }
  return (
    <FaultNote fault={app.fault}>
      <div className="row">
        <CommandButton command="app.connect" look="primary">
          {app.status === 'lost' ? 'Reconnect' : 'Try again'}
        </CommandButton>
        {!recording && app.status === 'failed' && (
          <CommandButton command="target.edit" titled look="outlined" />
        )}
      </div>
    </FaultNote>
  );
}
