import { type ReactNode, useCallback, useState, useSyncExternalStore } from 'react';
import { verdictOf } from '../../core/engine/evidence/verdict.ts';
import { useAnswer } from '../state/answer.ts';
import { Awaited } from '../ui/Awaited.tsx';
import { Empty } from '../ui/Empty.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { anchorOf, index, loadScenario } from './data.ts';
import { Lightbox } from './Lightbox.tsx';
import { ScenarioList } from './ScenarioList.tsx';
import { type Place, ScenarioPage } from './ScenarioPage.tsx';

function onHashChange(listener: () => void): () => void {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
}

export function Report(): ReactNode {
  const hash = useSyncExternalStore(onHashChange, () => location.hash);
  const addressed = index.rows.findIndex(({ sid }) => anchorOf(sid) === hash);
  const position = Math.max(addressed, 0);
  return (
    <div className="report">
      <Header />
      <ScenarioList position={position} />
      <main className="pane">
        {index.rows.length > 0 ? (
          <OpenScenario position={position} />
        ) : (
          <Empty title="This run has no scenarios" />
        )}
      </main>
    </div>
  );
}

function OpenScenario({ position }: { position: number }): ReactNode {
  const { value, fault } = useAnswer(useCallback(() => loadScenario(position), [position]));
  const [place, setPlace] = useState<Place>();
  return (
    <>
      {value ? (
        <ScenarioPage
          scenario={value}
          place={place?.scenario.position === value.position ? place : undefined}
          onMove={setPlace}
        />
      ) : (
        <Awaited fault={fault} />
      )}
      {place?.enlarged && <Lightbox place={place} side={place.enlarged} onMove={setPlace} />}
    </>
  );
}

function Header(): ReactNode {
  const { ok, sourceName, details, remarks, fault, matrix, rows } = index;
  const statuses = new Map(rows.map(({ sid, status }) => [sid, status]));
  const cell = (sid: string, status = statuses.get(sid)): ReactNode =>
    status && (
      <a href={anchorOf(sid)}>
        <StatusIcon status={status} />
      </a>
    );
  return (
    <header>
      <b className={`badge ${ok ? 'good' : 'bad'}`}>{verdictOf(index)}</b>
      <h1>{sourceName}</h1>
      <small>{details.join(' · ')}</small>
      {remarks.map((text) => (
        <p key={text}>{text}</p>
      ))}
      {fault && <p className="fault">{fault}</p>}
      {matrix && (
        <details open>
          <summary className="muted">Scenarios by engine</summary>
          <table>
            <tbody>
              <tr className="muted">
                {['Scenario', ...matrix.engines].map((name) => (
                  <th key={name}>{name}</th>
                ))}
              </tr>
              {matrix.lines.map(({ name, cells }, line) => (
                <tr key={line}>
                  <th scope="row">{name}</th>
                  {cells.map((sid, column) => (
                    <td key={column}>{cell(sid)}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </details>
      )}
    </header>
  );
}
