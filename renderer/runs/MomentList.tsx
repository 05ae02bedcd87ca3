import { type ReactNode, useEffect, useRef } from 'react';
import { duration } from '../../core/base/wording.ts';
import { Words } from '../steps/Words.tsx';
import { walkRows } from '../ui/list-keys.ts';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import type { Moment } from './moments.ts';

interface Props {
  moments: Moment[];
  at: number;
  onChoose: (at: number) => void;
}

export function MomentList({ moments, at, onChoose }: Props): ReactNode {
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => void list.current?.children[at]?.scrollIntoView({ block: 'nearest' }), [at]);
  return (
    <div className="pane" data-pane>
      <ol
        ref={list}
        className="scroll steps moments"
        aria-label="Steps of the run"
        onKeyDown={(event) => walkRows(event)?.click()}
      >
        {moments.map(({ title, status, seconds, isExpectation, decision = '' }, index) => {
          const [verb = '', ...subject] = (isExpectation ? `expect ${title}` : title).split(' ');
          return (
            <li key={index} className="step" data-status={status}>
              <button
                className="list-row"
                aria-current={index === at}
                tabIndex={index === at ? 0 : -1}
                data-row
                data-pane-entry={index === at || undefined}
                onClick={() => onChoose(index)}
              >
                <StatusIcon status={status} />
                <Words verb={verb} subject={subject.join(' ')} value={decision} />
                {seconds !== undefined && <span className="figure">{duration(seconds)}</span>}
              </button>
            </li>
          );
        })}
      </ol>
    </div>
  );
}
