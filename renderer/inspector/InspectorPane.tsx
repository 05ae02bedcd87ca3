import { Crosshair, Hash, ScanSearch } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Panel } from 'react-resizable-panels';
import { counted } from '../../core/base/wording.ts';
import { parseSelector } from '../../core/language/scenario/editing/typed-selector.ts';
import { CommandButton } from '../commands/CommandButton.tsx';
import { isRunning, useStudio } from '../state/studio.ts';
import { Empty } from '../ui/Empty.tsx';
import { FaultNote, Prose } from '../ui/FaultNote.tsx';
import { SearchBox } from '../ui/SearchBox.tsx';
import { Divider, Split } from '../ui/Split.tsx';
import { Details } from './Details.tsx';
import './inspector.css';
import { useInspector } from './store.ts';
import { Tree } from './Tree.tsx';
import { UseSelector } from './UseSelector.tsx';

/** `action` stands with the selected element, in place of the steps that a live one offers. */
export function InspectorPane({ action }: { action?: ReactNode }): ReactNode {
  const isPast = useInspector((state) => state.past !== null);
  const [search, setSearch] = useState('');
  const marksIds = useInspector((state) => state.marksIds);
  return (
    <aside className="pane" aria-label="Inspector" data-pane>
      <Split id="inspector-column" orientation="vertical">
        <Panel id="tree" defaultSize="38%" minSize={100}>
          <div className="pane">
            <div className="pane-bar tight">
              <SearchBox label="Search elements" value={search} onChange={setSearch} />
              {!isPast && (
                <CommandButton command="inspect.ids" icon={Hash} aria-pressed={marksIds} />
              )}
            </div>
            <Elements search={search} />
          </div>
        </Panel>
        <Divider label="the tree" />
        <Panel id="details" minSize={140}>
          <div className="pane">
            <SelectorBox />
            <Details action={action} />
          </div>
        </Panel>
      </Split>
    </aside>
  );
}

function Elements({ search }: { search: string }): ReactNode {
  const tree = useInspector((state) => state.tree);
  const fault = useInspector((state) => state.treeFault);
  const running = useStudio(isRunning);
  if (tree) return <Tree tree={tree} search={search} />;
  if (fault) {
    return (
      <div className="inset">
        <FaultNote fault={fault} />
      </div>
    );
  }
  const hint = running
    ? 'They are listed again when the run ends.'
    : 'They are listed once the app is open.';
  return <Empty icon={ScanSearch} title="No elements" hint={hint} />;
}

function SelectorBox(): ReactNode {
  const query = useInspector((state) => state.query);
  const isPartial = useInspector((state) => state.past?.snapshot.partial);
  const found = useInspector((state) => (state.found?.query === state.query ? state.found : null));
  const count = found && !found.fault ? found.elements.length : undefined;
  return (
    <>
      <div className="pane-bar tight selector-box">
        <SearchBox
          label="Try a selector"
          placeholder="Try CSS, or label: Save"
          icon={Crosshair}
          value={query}
          onChange={(typed) => useInspector.setState({ query: typed })}
        >
          <span
            role="status"
            aria-label="Matches"
            className={count === undefined ? '' : `badge ${['bad', 'good'][count] ?? 'warn'}`}
          >
            {count !== undefined && counted(count, 'match', 'matches')}
          </span>
        </SearchBox>
      </div>
      {!!count && <UseSelector selector={parseSelector(query)} />}
      {isPartial && (
        <p className="selector-fault" role="status">
          Of this large page, only what was near the viewport is kept. A selector may match more.
        </p>
      )}
      {found?.fault && (
        <p className="selector-fault" role="status">
          <Prose text={found.fault.message} />
        </p>
      )}
    </>
  );
}
