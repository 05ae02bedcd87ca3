import type { ReactNode } from 'react';
import { counted } from '../../core/base/wording.ts';
import type { ExchangeRecord } from '../../core/engine/evidence/manifest.ts';
import { hasFailed } from '../../core/results/reports/timeline.ts';
import { BODY_SHOWN } from '../../core/results/reports/viewer-data.ts';
import { RequestCells } from '../logs/rows.tsx';
import { Facts } from './Facts.tsx';

const UNFOLDED_REQUESTS = 3;

const levelOf = (request: ExchangeRecord): string => (hasFailed(request) ? 'error' : 'info');
const headerLines = (headers: Record<string, string> | undefined): string[] =>
  Object.entries(headers ?? {}).map(([name, value]) => `${name}: ${value}`);
const bodyLines = (body: string | null): string | null =>
  body && body.length >= BODY_SHOWN - 1 && body.endsWith('…')
    ? `${body}\nThe rest is in network.json.`
    : body;

/** The requests between two steps. Each leads to its entry in the list of all. */
export function RequestLines(props: {
  requests: ExchangeRecord[] | undefined;
  onOpen: (request: ExchangeRecord) => void;
}): ReactNode {
  const { requests = [], onOpen } = props;
  const lines = requests.map((request, key) => (
    <button
      key={key}
      className="log-row request"
      data-level={levelOf(request)}
      onClick={() => onOpen(request)}
    >
      <RequestCells entry={request} />
    </button>
  ));
  if (requests.length <= UNFOLDED_REQUESTS) return lines;
  const failed = requests.filter(hasFailed).length;
  return (
    <details>
      <summary className="folded">
        {counted(requests.length, 'request')}{' '}
        {failed > 0 && <span className="badge bad">{failed} failed</span>}
      </summary>
      {lines}
    </details>
  );
}

function reveal(summary: HTMLElement | null): void {
  summary?.scrollIntoView({ block: 'start' });
  summary?.focus();
}

/** A request that unfolds to its headers and bodies. `start` is the scenario's. */
export function Exchange(props: {
  request: ExchangeRecord;
  start: number;
  isOpen?: boolean;
}): ReactNode {
  const { request, start, isOpen } = props;
  return (
    <li>
      <details className="exchange" open={isOpen}>
        <summary
          ref={isOpen ? reveal : undefined}
          className="log-row request"
          data-level={levelOf(request)}
        >
          <RequestCells entry={request} />
        </summary>
        <Facts
          of={{
            Address: request.url,
            Started: `${(request.startedAt - start).toFixed(2)} s into the scenario`,
            Failure: request.failure,
            'Request headers': headerLines(request.requestHeaders),
            'Request body': bodyLines(request.requestBody),
            'Response headers': headerLines(request.responseHeaders),
            'Response body': request.lostBody
              ? `Not kept: ${request.lostBody}.`
              : bodyLines(request.responseBody),
          }}
        />
      </details>
    </li>
  );
}
