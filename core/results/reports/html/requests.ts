import { counted, duration } from '../../../base/wording.ts';
import type { ExchangeRecord, ScenarioRecord } from '../../../engine/evidence/manifest.ts';
import { cut } from '../text.ts';
import { hasFailed } from '../timeline.ts';
import { type Content, facts, html, type Markup, note } from './markup.ts';

const UNFOLDED_REQUESTS = 3;
const BODY_SHOWN = 4000;
const URL_SHOWN = 500;

function summary(exchange: ExchangeRecord, address: string): Markup {
  const { method, status, mocked, durationMs } = exchange;
  return html`<b data-status="${hasFailed(exchange) && 'failed'}">${status ?? 'failed'}</b>
    <code>${method} ${cut(address, URL_SHOWN)}</code>
    ${mocked && html`<span class="count">mocked</span>`}
    <time>${duration(durationMs / 1000)}</time>`;
}

/** The requests between two steps. Each leads to its entry in the list of all. */
export function requestLines(
  requests: ExchangeRecord[],
  positions: Map<ExchangeRecord, number>,
): Content {
  const lines = requests.map(
    (exchange) =>
      html`<button class="request" data-request="${positions.get(exchange)}">
        ${summary(exchange, exchange.path || exchange.url)}
      </button>`,
  );
  if (requests.length <= UNFOLDED_REQUESTS) return lines;
  const failed = requests.filter(hasFailed).length;
  return html`<details class="requests">
    <summary>
      ${counted(requests.length, 'request')}
      ${failed > 0 && html`<b data-status="failed">${failed} failed</b>`}
    </summary>
    ${lines}
  </details>`;
}

export function requestList(
  attempt: ScenarioRecord,
  exchanges: ExchangeRecord[] | undefined,
): Content {
  if (!exchanges) return note('Requests were not captured.');
  if (exchanges.length === 0) return note('The app made no requests.');
  const entries = exchanges.map(
    (exchange) =>
      html`<details class="exchange">
        <summary class="request">${summary(exchange, exchange.url)}</summary>
        ${facts({
          Started: `${(exchange.startedAt - attempt.started_at).toFixed(2)} s into the scenario`,
          Failure: exchange.failure,
          'Request headers': headers(exchange.requestHeaders),
          'Request body': body(exchange.requestBody),
          'Response headers': headers(exchange.responseHeaders),
          'Response body': body(exchange.responseBody),
        })}
      </details>`,
  );
  return html`<div class="card">${entries}</div>`;
}

function headers(values: Record<string, string> | undefined): Content {
  const lines = Object.entries(values ?? {}).map(([name, value]) => `${name}: ${value}`);
  return lines.length > 0 && html`<pre>${lines.join('\n')}</pre>`;
}

function body(text: string | null): Content {
  if (!text) return undefined;
  return [
    html`<pre>${cut(text, BODY_SHOWN)}</pre>`,
    text.length > BODY_SHOWN && html`<small>The rest is in network.json, under Files.</small>`,
  ];
}
