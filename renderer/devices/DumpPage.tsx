import { X } from 'lucide-react';
import { type ReactNode, useEffect, useMemo } from 'react';
import { Panel } from 'react-resizable-panels';
import { overlapOf } from '../../core/language/element/geometry.ts';
import { ElementTree } from '../../core/language/element/tree.ts';
import { counted } from '../../core/base/wording.ts';
import type { StudioState } from '../../core/services/studio/calls/state.ts';
import { api } from '../host/host.ts';
import { InspectorPane } from '../inspector/InspectorPane.tsx';
import { StillScreen } from '../inspector/StillScreen.tsx';
import { inspectPast } from '../inspector/store.ts';
import { act } from '../state/calls.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { baseName } from '../ui/format.ts';
import { FormModal } from '../ui/Modal.tsx';
import { Divider, Split } from '../ui/Split.tsx';
import './devices.css';

export function DumpDialog(): ReactNode {
  return (
    <FormModal
      title="Inspect a saved hierarchy"
      description="From uiautomator dump, Appium's page source, WebDriverAgent, or a run's elements.json. You can also drop it on the window."
      submit="Inspect"
      onSubmit={({ path = '' }) => api.dump.open({ path: path.trim() })}
    >
      <Field label="Path of the file" name="path" required />
    </FormModal>
  );
}

/** A saved hierarchy in the inspector, with no device. */
export function DumpPage({ dump }: { dump: NonNullable<StudioState['dump']> }): ReactNode {
  const tree = useMemo(() => new ElementTree(dump.snapshot), [dump]);
  useEffect(() => {
    inspectPast(tree);
    return () => inspectPast(null);
  }, [tree]);
  return (
    <Split id="time-travel">
      <Panel id="screen" minSize={300}>
        <section className="pane" aria-label="Saved hierarchy" data-pane>
          <div className="pane-bar">
            <b className="clip" title={dump.name}>
              {baseName(dump.name)}
            </b>
            <span className="muted grow">
              {counted(tree.elements.length, 'element')}, drawn from their frames
            </span>
            <Button icon={X} onClick={() => act(() => api.dump.close())}>
              Close
            </Button>
          </div>
          <div className="stage">
            <StillScreen tree={tree}>
              <Sketch tree={tree} />
            </StillScreen>
          </div>
        </section>
      </Panel>
      <Divider label="the inspector" />
      <Panel id="inspector" defaultSize="32%" minSize={260}>
        <InspectorPane />
      </Panel>
    </Split>
  );
}

/** A dump has no picture, so its controls and texts stand in for one. */
function Sketch({ tree }: { tree: ElementTree }): ReactNode {
  const { width, height } = tree.snapshot.viewport;
  const fontSize = Math.min(width, height) / 30;
  const shown = tree.elements.filter(
    ({ frame, attributes }) =>
      attributes.visible !== 'false' && overlapOf(frame, [0, 0, width, height]),
  );
  return (
    <svg
      className="sketch"
      role="img"
      aria-label="A sketch of the screen"
      viewBox={`0 0 ${width} ${height}`}
    >
      {shown.map((element) => {
        const [x, y, across, down] = element.frame;
        const isNamedBelow = tree.descendantsOf(element).some(({ label }) => label);
        const words = isNamedBelow ? null : (element.label ?? element.value);
        return (
          (element.control || words) && (
            <svg key={element.ref} x={x} y={y} width={across} height={down}>
              <rect width="100%" height="100%" data-control={element.control} />
              <text x={fontSize / 4} y="50%" fontSize={Math.min(fontSize, down * 0.8)}>
                {words}
              </text>
            </svg>
          )
        );
      })}
    </svg>
  );
}
