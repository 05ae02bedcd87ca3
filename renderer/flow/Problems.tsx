import { CircleAlert, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStudio } from '../state/studio.ts';
import { showLine } from '../state/view.ts';
import { Prose } from '../ui/FaultNote.tsx';
import { parsedFlow } from './parsed.ts';

export function Problems(): ReactNode {
  const { problems } = useStudio(parsedFlow);
  if (problems.length === 0) return null;
  return (
    <ul className="problems" aria-label="Problems">
      {problems.map(({ line, column, severity, message }, at) => (
        <li key={at}>
          <button className={severity} title="Go to this line" onClick={() => showLine(line)}>
            {severity === 'error' ? <CircleAlert /> : <TriangleAlert />}
            <span>
              <b>
                Line {line}:{column}
              </b>{' '}
              <Prose text={message} />
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}
