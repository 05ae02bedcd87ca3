import { Activity } from 'lucide-react';
import type { ReactNode } from 'react';
import { Panel } from 'react-resizable-panels';
import type { Quarantine, Ranking } from '../../core/features/lab/studio/calls.ts';
import { CommandButton } from '../commands/CommandButton.tsx';
import { api } from '../host/host.ts';
import { useHistory } from '../state/calls.ts';
import { usePolled } from '../state/polled.ts';
import { useView } from '../state/view.ts';
import { Awaited } from '../ui/Awaited.tsx';
import { Empty } from '../ui/Empty.tsx';
import { Divider, Split } from '../ui/Split.tsx';
import './flaky.css';
import { Overview } from './Overview.tsx';
import { SeriesList } from './SeriesList.tsx';
import { SeriesView } from './SeriesView.tsx';

const rank = (): Promise<Ranking> => api.lab.ranking();
const readQuarantines = (): Promise<Record<number, Quarantine>> => api.lab.quarantines();
const READ_EVERY_MS = 3000;

export function FlakyPage(): ReactNode {
  const { value: ranking, fault } = useHistory(rank);
  // Files are edited elsewhere too, and a quarantine expires by itself.
  const { value: quarantines = {}, askNow } = usePolled(readQuarantines, READ_EVERY_MS);
  const chosen = useView((view) => view.seriesId);
  if (!ranking) return <Awaited fault={fault} />;
  if (ranking.total === 0) {
    return (
      <div className="pane">
        <Empty
          icon={Activity}
          title="No results yet"
          hint="Once a scenario has run a few times, here or in CI, this page shows whether it flakes, and why."
        >
          <CommandButton command="runs.import" titled look="outlined" />
        </Empty>
      </div>
    );
  }
  const series = ranking.series.find(({ id }) => id === chosen);
  return (
    <Split id="flaky">
      <Panel id="list" defaultSize="28%" minSize={300}>
        <SeriesList ranking={ranking} quarantines={quarantines} open={series?.id ?? null} />
      </Panel>
      <Divider label="the list of scenarios" />
      <Panel id="detail" minSize={520}>
        {series ? (
          <SeriesView
            key={series.id}
            series={series}
            quarantine={quarantines[series.id]}
            onChanged={askNow}
          />
        ) : (
          <Overview ranking={ranking} />
        )}
      </Panel>
    </Split>
  );
}
