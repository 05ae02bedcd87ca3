import { ListStart, LogIn, Table } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '../../core/base/wording.ts';
import type { Scenario } from '../../core/language/scenario/scenario.ts';
import { showLine } from '../state/view.ts';

/** What shapes a run and is no step. The YAML is where it is edited. */
export function Opening({ scenario }: { scenario: Scenario }): ReactNode {
  const { preconditions: { session } = {}, data, dataFile, setup, at } = scenario;
  const notes = [
    [
      LogIn,
      session && `Starts signed in: ${'manual' in session ? session.manual : session.component}`,
    ],
    [
      Table,
      dataFile
        ? `Runs for each row of ${dataFile}`
        : data && `Runs for ${counted(data.length, 'row')} of data`,
    ],
    [ListStart, setup.length > 0 && `After ${counted(setup.length, 'step')} of set-up`],
  ] as const;
  return notes.map(
    ([Icon, note]) =>
      note && (
        <button
          key={note}
          className="list-row muted"
          title="Show in the YAML"
          onClick={() => showLine(at.line)}
        >
          <Icon />
          <span className="clip">{note}</span>
        </button>
      ),
  );
}
