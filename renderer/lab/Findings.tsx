import { CircleAlert, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { StabilityCheck } from '../../core/features/lab/studio/calls.ts';
import { Prose } from '../ui/FaultNote.tsx';
import { baseName } from '../ui/format.ts';

/** What went wrong under each condition, other than a selector. */
export function Findings({ check }: { check: StabilityCheck }): ReactNode {
  const all = check.conditions
    .flatMap(({ name, findings }) => findings.map((finding) => ({ ...finding, name })))
    .filter(({ cause }) => cause !== 'selector');
  if (all.length === 0) return null;
  return (
    <ul className="check-findings" aria-label="Findings">
      {all.map(({ name, file, line, text, evidence, advice, advisory }, at) => (
        <li key={at} data-advisory={advisory}>
          {advisory ? <TriangleAlert /> : <CircleAlert />}
          <div>
            <p>
              <b>
                {name}
                {file !== null &&
                  `, ${file === check.file ? 'line ' : `${baseName(file)}:`}${line}`}
                {advisory && ' (advice only)'}:
              </b>{' '}
              {text}
            </p>
            {evidence.map((one) => (
              <p key={one} className="muted">
                {one}
              </p>
            ))}
            {advice && (
              <p>
                <Prose text={advice} />
              </p>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}
