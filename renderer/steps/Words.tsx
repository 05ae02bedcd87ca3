import type { ReactNode } from 'react';
import type { Readable } from './readable.ts';

export function Words({ verb, subject, value }: Readable): ReactNode {
  return (
    <span className="words" title={`${verb} ${subject} ${value}`.trim()}>
      <b>{verb}</b> {subject && <span className="clip mono">{subject}</span>}{' '}
      {value && <span className="clip mono value">{value}</span>}
    </span>
  );
}
