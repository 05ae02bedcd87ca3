import { ScanSearch, Wrench } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Panel } from 'react-resizable-panels';
import type { ElementTree } from '../../core/language/element/tree.ts';
import { InspectorPane } from '../inspector/InspectorPane.tsx';
import { StillScreen } from '../inspector/StillScreen.tsx';
import { inspectPast, useInspector } from '../inspector/store.ts';
import { setRunMode } from '../state/view.ts';
import { Button } from '../ui/Button.tsx';
import { Choice } from '../ui/Choice.tsx';
import { Empty } from '../ui/Empty.tsx';
import { Divider, Split } from '../ui/Split.tsx';
import { usePicture } from '../viewer/files.ts';
import type { Moment } from '../viewer/moments.ts';
import { filesOf, useTree } from './artifacts.ts';

/** A stored step in the inspector, with no app running. */
export function TimeTravel({ uuid, moment }: { uuid: string; moment: Moment }): ReactNode {
  const [side, setSide] = useState<'before' | 'after'>('after');
  const { value: tree, fault, outdated } = useTree(uuid, moment.trees?.[side]);
  const selected = useInspector((state) => state.selected);
  useEffect(() => {
    inspectPast(tree ?? null);
    return () => inspectPast(null);
  }, [tree]);

  if (!tree) {
    const why =
      moment.status === 'not run'
        ? 'The run ended before this step.'
        : 'The run did not keep the screen of this step. With --keep all, a run keeps every one.';
    return (
      !outdated && (
        <Empty icon={ScanSearch} title="Nothing to inspect" hint={fault?.message ?? why} />
      )
    );
  }
  const action = moment.hasBrokenSelector && side === 'after' && (
    <Button
      className="use-element"
      look="primary"
      icon={Wrench}
      onClick={() => setRunMode({ kind: 'repair', picked: selected?.ref })}
    >
      Repair the step with this element
    </Button>
  );
  return (
    <Split id="time-travel">
      <Panel id="screen" minSize={300}>
        <div className="pane" data-pane>
          <div className="pane-bar tight">
            {moment.trees?.before && (
              <Choice
                label="Screen"
                value={side}
                options={{ before: 'Before', after: 'After' }}
                onChange={setSide}
              />
            )}
            <code className="clip grow muted moment-title">{moment.title}</code>
          </div>
          <div className="stage">
            <StoredScreen uuid={uuid} name={moment[side]} tree={tree} />
          </div>
        </div>
      </Panel>
      <Divider label="the inspector" />
      <Panel id="inspector" defaultSize="32%" minSize={260}>
        <InspectorPane action={action} />
      </Panel>
    </Split>
  );
}

function StoredScreen({
  uuid,
  name,
  tree,
}: {
  uuid: string;
  name: string | undefined;
  tree: ElementTree;
}): ReactNode {
  const { value: picture } = usePicture(filesOf(uuid), name);
  return (
    <StillScreen tree={tree}>
      {picture && <img src={picture} alt="The stored screen" draggable={false} />}
    </StillScreen>
  );
}
