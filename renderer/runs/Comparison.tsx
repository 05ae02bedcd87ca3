import { ChevronsUpDown, Columns2 } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { duration } from '../../core/base/wording.ts';
import { attemptsOf, type ScenarioRecord } from '../../core/engine/evidence/manifest.ts';
import type { AttemptName, Result } from '../../core/services/studio/calls/runs.ts';
import { api } from '../host/host.ts';
import { useAnswer } from '../state/calls.ts';
import { setRunMode } from '../state/view.ts';
import { Awaited } from '../ui/Awaited.tsx';
import { Button } from '../ui/Button.tsx';
import { Empty } from '../ui/Empty.tsx';
import { moment } from '../ui/format.ts';
import { walkRows } from '../ui/list-keys.ts';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { Figure } from '../viewer/Figure.tsx';
import { type Moment, momentsOf } from '../viewer/moments.ts';
import { filesOf } from './artifacts.ts';

interface Side {
  uuid: string;
  scenario: ScenarioRecord;
}

/** Without `other`, the newest result with the opposite verdict, or else the newest. */
export function Comparison({
  other,
  ...own
}: Side & { other: AttemptName | undefined }): ReactNode {
  const { uuid } = own;
  const { sid, failure } = own.scenario;
  const { value, fault } = useAnswer(
    useCallback(async () => {
      const results = await api.runs.others({ uuid, sid });
      const opposite = results.find(({ passed }) => passed === (failure !== null)) ?? results[0];
      const name = other ?? (opposite && { uuid: opposite.runUuid, sid: opposite.sid });
      const scenario =
        name &&
        (await api.runs.get(name)).manifest.scenarios
          .flatMap(attemptsOf)
          .find((one) => one.sid === name.sid);
      return { results, side: scenario && { uuid: name.uuid, scenario } };
    }, [uuid, sid, failure, other]),
  );
  if (!value) return <Awaited fault={fault} />;
  if (!value.side) {
    const hint = 'The history has no other run of this scenario.';
    return <Empty icon={Columns2} title="Nothing to compare with" hint={hint} />;
  }
  const { side, results } = value;
  return (
    <SideBySide key={`${side.uuid} ${side.scenario.sid}`} sides={[own, side]} results={results} />
  );
}

function differenceOf(a: Moment | undefined, b: Moment | undefined): string | undefined {
  if (a && b && a.status !== b.status) return 'another result';
  if (!a || !b || a.title !== b.title) return 'another step';
  // Counts and keys in a label differ from run to run, and it is still the same element.
  const [left, right] = [a, b].map(({ target }) => target?.replace(/\d+/g, '0'));
  return left === right ? undefined : 'another element';
}

function SideBySide({ sides, results }: { sides: [Side, Side]; results: Result[] }): ReactNode {
  const [rows] = useState(() => {
    const [left = [], right = []] = sides.map(({ scenario }) => momentsOf(scenario));
    return Array.from(
      { length: Math.max(left.length, right.length) },
      (_, at) => [left[at], right[at]] as const,
    );
  });
  const parting = rows.findIndex((row) => differenceOf(...row));
  const [at, setAt] = useState(Math.max(parting, 0));
  const [, other] = sides;
  return (
    <section className="pane comparison" aria-label="Comparison" data-pane>
      <div className="pane-bar">
        <span className="clip grow" role="status">
          {parting < 0
            ? 'Their steps, elements and results are alike.'
            : `They part at step ${parting + 1}, with ${differenceOf(...rows[parting]!)}.`}
        </span>
        <Menu
          align="end"
          trigger={
            <Button look="outlined">
              Compare with <ChevronsUpDown />
            </Button>
          }
        >
          {results.map(({ runUuid: uuid, sid, runId, passed, startedAt }) => (
            <MenuItem
              key={`${uuid} ${sid}`}
              hint={runId}
              current={uuid === other.uuid && sid === other.scenario.sid}
              onSelect={() => setRunMode({ kind: 'compare', other: { uuid, sid } })}
            >
              <span className="row">
                <StatusIcon status={passed ? 'passed' : 'failed'} />
                {moment(startedAt)}
              </span>
            </MenuItem>
          ))}
        </Menu>
      </div>
      <div className="figures">
        {sides.map(({ uuid, scenario }, side) => (
          <Figure
            key={side}
            caption={`${side === 0 ? 'This run' : 'The other'}: ${scenario.failure === null ? 'passed' : 'failed'}, ${moment(scenario.started_at)}`}
            run={filesOf(uuid)}
            picture={rows[at]?.[side]?.after}
            viewport={scenario.viewport}
            absence={
              rows[at]?.[side]?.status === 'not run' ? 'The run ended before this step.' : undefined
            }
          />
        ))}
      </div>
      <ol
        className="scroll"
        aria-label="Steps of both runs"
        onKeyDown={(event) => walkRows(event)?.click()}
      >
        {rows.map((row, index) => (
          <li key={index} ref={index === parting ? reveal : undefined}>
            <button
              className="list-row"
              aria-current={index === at}
              tabIndex={index === at ? 0 : -1}
              data-row
              data-differs={!!differenceOf(...row)}
              onClick={() => setAt(index)}
            >
              {row.map((one, side) => (
                <Half
                  key={side}
                  moment={one}
                  showsTarget={differenceOf(...row) === 'another element'}
                />
              ))}
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}

function reveal(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: 'center' });
}

function Half({
  moment: one,
  showsTarget,
}: {
  moment: Moment | undefined;
  showsTarget: boolean;
}): ReactNode {
  const note = one?.reason ?? (showsTarget && one?.target);
  return (
    <span className="half">
      {one && (
        <span className="row">
          <StatusIcon status={one.status} />
          <code className="clip grow">{one.title}</code>
          {one.step && <span className="figure">{duration(one.step.duration_s)}</span>}
        </span>
      )}
      {note && <small className="clip">{note}</small>}
    </span>
  );
}
