import { Network, RefreshCw, WandSparkles } from 'lucide-react';
import { useCallback, useState, type ReactNode } from 'react';
import { counted, includesText } from '../../core/base/wording.ts';
import type { OperationRow, Planned } from '../../core/features/api/studio/calls.ts';
import type { Fault } from '../../core/services/studio/calls/state.ts';
import { api } from '../host/host.ts';
import { act, useAnswer, useAttempt } from '../state/calls.ts';
import { notify } from '../state/notices.ts';
import { useView } from '../state/view.ts';
import { Button } from '../ui/Button.tsx';
import { Empty } from '../ui/Empty.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';
import { SearchBox } from '../ui/SearchBox.tsx';
import '../flaky/flaky.css';
import { Table } from '../ui/Table.tsx';

const FAULTS_SHOWN = 5;

const DRIFT = {
  matched: 'Matches',
  undocumented: 'Not in the contract',
  unimplemented: 'Not in the source',
};

const drifts = ({ drift }: OperationRow): boolean =>
  drift !== undefined && drift.status !== 'matched';

function openScenario({ file, position }: OperationRow['testedBy'][number]): void {
  act(async () => {
    await api.flow.open({ file });
    if (position > 0) await api.flow.useScenario({ position });
    useView.setState({ page: 'flow' });
  });
}

function faultOf(head: string, lines: string[]): Fault | null {
  if (lines.length === 0) return null;
  const more = lines.length > FAULTS_SHOWN ? [`… and ${lines.length - FAULTS_SHOWN} more`] : [];
  return { message: [head, ...lines.slice(0, FAULTS_SHOWN), ...more].join('\n') };
}

const faultOfFiles = (faults: string[]): Fault | null =>
  faultOf(
    'Scenarios that do not load are not counted, and keep `reins run` from starting.',
    faults,
  );

const faultOfPlan = (leftOut: Planned['leftOut']): Fault | null =>
  faultOf(
    `${counted(leftOut.length, 'scenario')} could not be written. \`reins plan --all\` gives the remedy for each.`,
    leftOut.map(({ name, reason }) => `${name}: ${reason}`),
  );

export function OperationsPage(): ReactNode {
  const [readings, setReadings] = useState(0);
  const { value, fault } = useAnswer(
    // eslint-disable-next-line react-hooks/exhaustive-deps -- A new reading is the reason to ask again.
    useCallback(() => api.apiTests.operations(), [readings]),
  );
  const { rows, faults = [] } = value ?? {};
  const [filter, setFilter] = useState('');
  const [unplanned, setUnplanned] = useState<Planned['leftOut']>([]);
  const planning = useAttempt();
  const plan = async (): Promise<void> => {
    const { file, scenarios, leftOut } = await api.apiTests.planAll();
    setUnplanned(leftOut);
    notify('info', { message: `Wrote ${counted(scenarios, 'scenario')} to ${file}.` });
    setReadings(readings + 1);
  };
  return (
    <section className="pane" aria-label="Operations" aria-busy={!rows && !fault} data-pane>
      <div className="pane-bar run-title">
        <h2>Operations</h2>
        <small className="grow">
          {rows?.length
            ? `${rows.filter(({ testedBy }) => testedBy.length > 0).length} of ${rows.length} tested, ${rows.filter(drifts).length} drifting`
            : !rows && !fault && 'Reading the contract…'}
        </small>
        <SearchBox label="Filter" value={filter} onChange={setFilter} />
        <Button
          icon={RefreshCw}
          label="Read the files again"
          onClick={() => setReadings(readings + 1)}
        />
        <Button
          icon={WandSparkles}
          look="outlined"
          disabled={planning.pending || !rows?.length}
          onClick={() => planning.start(plan)}
        >
          Write tests
        </Button>
      </div>
      {rows?.length === 0 ? (
        <Empty
          icon={Network}
          title="No operation is known"
          hint="Name an OpenAPI file as api.openapi in reins.config.yaml, or the server's folder as api.source."
        />
      ) : (
        <div className="scroll sheet" tabIndex={0} role="group" aria-label="The list of operations">
          <FaultNote fault={fault ?? planning.fault} />
          <FaultNote fault={faultOfPlan(unplanned)} />
          <FaultNote fault={faultOfFiles(faults)} />
          {rows && (
            <Table
              label="Operations"
              columns={['Route', 'Id', 'Tested by', 'Source']}
              hasRowHeads
              rows={rows
                .filter(({ id, method, path }) => includesText(`${method} ${path} ${id}`, filter))
                .map(cellsOf)}
            />
          )}
        </div>
      )}
    </section>
  );
}

function cellsOf(row: OperationRow): [string, ...ReactNode[]] {
  const { id, method, path, testedBy, drift } = row;
  const [first, ...others] = testedBy;
  const route = `${method} ${path}`;
  return [
    route,
    <code>{route}</code>,
    id === route ? '' : id,
    <>
      {first ? (
        <button className="link" title={first.file} onClick={() => openScenario(first)}>
          {first.name}
        </button>
      ) : (
        <span className="muted">Untested</span>
      )}
      {others.length > 0 && <span className="muted"> and {others.length} more</span>}
    </>,
    <>
      {drift && <span className={drifts(row) ? 'badge bad' : ''}>{DRIFT[drift.status]}</span>}{' '}
      <span className="muted">{drift?.place}</span>
    </>,
  ];
}
