import { createHash } from 'node:crypto';
import { duration } from '../../../base/wording.ts';
import {
  failureOf,
  type Manifest,
  type ScenarioRecord,
  type ScenarioStatus,
} from '../../../engine/evidence/manifest.ts';
import { tallyOf, verdictOf } from '../../../engine/evidence/verdict.ts';
import { HTML_DATA_FOLDER, HTML_NAME } from '../names.ts';
import { reasonOf, reuseNote, runFault, tellingAttempt, titleOf } from '../outcome.ts';
import { readYamlEntries } from '../stored-evidence.ts';
import { gist } from '../text.ts';
import evidenceStyle from './evidence.css?raw';
import { type Content, html, Markup, note, statusIcon } from './markup.ts';
import pageStyle from './page.css?raw';
import scenarioStyle from './scenario.css?raw';
import { scenarioView } from './scenario.ts';
import viewer from './viewer.js?raw';

/** How many characters of scenarios report.html holds itself. */
const INLINE_BUDGET = 4_000_000;

const WORST_FIRST: ScenarioStatus[] = ['failed', 'flaky', 'quarantined', 'passed', 'skipped'];

/**
 * report.html holds every scenario's row, and as many whole scenarios as fit, the worst first. Each
 * of the others is a script beside it, as a page that is opened from disk can load nothing else.
 */
export async function* htmlFiles(
  directory: string,
  manifest: Manifest,
): AsyncGenerator<{ name: string; content: string }> {
  const yaml = (await readYamlEntries(directory)) ?? [];
  const ordered = manifest.scenarios
    .map((scenario, at) => ({ scenario, yaml: yaml[scenario.yaml_index ?? at] }))
    .sort(
      (a, b) => WORST_FIRST.indexOf(a.scenario.status) - WORST_FIRST.indexOf(b.scenario.status),
    );
  const rows: Markup[] = [];
  const views: Markup[] = [];
  let room = INLINE_BUDGET;
  for (const [position, { scenario, yaml }] of ordered.entries()) {
    const view = await scenarioView(scenario, { directory, manifest, yaml });
    const script = view.source.length > room ? `${HTML_DATA_FOLDER}/${position}.js` : undefined;
    rows.push(row(scenario, position, script));
    if (script) {
      yield {
        name: script,
        content: `reinsScenario(${position}, ${JSON.stringify(view.source)});\n`,
      };
      continue;
    }
    room -= view.source.length;
    // The first needs no script, which some CI servers forbid in what they serve.
    views.push(
      position === 0
        ? html`<div id="view-0">${view}</div>`
        : html`<template id="view-${position}">${view}</template>`,
    );
  }
  yield { name: HTML_NAME, content: page(manifest, rows, views) };
}

function page(manifest: Manifest, rows: Markup[], views: Markup[]): string {
  // A browser reads every line ending as \n before it takes the hash.
  const script = viewer.replaceAll('\r\n', '\n');
  const hash = createHash('sha256').update(script).digest('base64');
  const policy = `default-src 'none'; img-src 'self' file: data:; media-src 'self' file:; style-src 'unsafe-inline'; script-src 'sha256-${hash}' 'strict-dynamic'; base-uri 'none'`;
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${policy}" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <link rel="icon" href="data:," />
        <title>${verdictOf(manifest)} · ${manifest.runId} · Reins</title>
        ${new Markup(`<style>${pageStyle}${scenarioStyle}${evidenceStyle}</style>`)}
      </head>
      <body>
        ${header(manifest)}
        <nav aria-label="Scenarios">
          <input type="search" placeholder="Search names, files and tags" aria-label="Search" />
          ${filters(manifest)}
          <div class="rows">${rows}</div>
          <p class="note" id="no-match" hidden>No scenario fits.</p>
        </nav>
        <main>${rows.length === 0 && note('This run has no scenarios.')}${views}</main>
        <dialog aria-label="Screenshot"></dialog>
        ${new Markup(`<script type="module">${script}</script>`)}
      </body>
    </html>`.source;
}

function header(manifest: Manifest): Markup {
  const { runId, target, backend, shard, provenance, description } = manifest;
  const started = new Date(manifest.started_at * 1000).toISOString().slice(0, 19).replace('T', ' ');
  const details = [
    `Run ${runId}`,
    `${target} on ${backend}`,
    shard && `shard ${shard.index}/${shard.total}`,
    provenance.gitRevision?.slice(0, 10),
    `${started} UTC`,
    duration(manifest.duration_s),
  ];
  const fault = runFault(manifest);
  return html`<header>
    <b class="verdict" data-status="${manifest.ok ? 'passed' : 'failed'}">${verdictOf(manifest)}</b>
    <h1>${manifest.sourceName}</h1>
    <p class="details">${details.map((one) => one && html`<span>${one}</span>`)}</p>
    ${description && html`<p class="whole-row">${description}</p>`}
    ${manifest.reused_server && html`<p class="whole-row">${reuseNote(manifest.reused_server)}</p>`}
    ${fault && html`<p class="whole-row" data-status="failed">${fault}</p>`} ${matrixGrid(manifest)}
  </header>`;
}

function matrixGrid({ matrix, scenarios }: Manifest): Content {
  if (!matrix) return undefined;
  const bySid = new Map(scenarios.map((one) => [one.sid, one]));
  const line = (key: string): Markup => {
    const records = matrix.engines.map((engine) =>
      bySid.get(matrix.cells[key]?.[engine]?.sid ?? ''),
    );
    const cells = records.map(
      (one) =>
        html`<td>${one && html`<a href="${anchorOf(one)}">${statusIcon(one.status)}</a>`}</td>`,
    );
    return html`<tr>
      <th scope="row">${records.find(Boolean)?.scenario ?? key}</th>
      ${cells}
    </tr>`;
  };
  return html`<details class="matrix whole-row" open>
    <summary>Scenarios by engine</summary>
    <div>
      <table>
        <tr>
          <th>Scenario</th>
          ${matrix.engines.map((engine) => html`<th>${engine}</th>`)}
        </tr>
        ${matrix.scenarios.map(line)}
      </table>
    </div>
  </details>`;
}

function filters(manifest: Manifest): Markup {
  const counts = tallyOf(manifest);
  const button = (status: string, count: number): Markup =>
    html`<button data-filter="${status}" aria-pressed="${String(status === 'all')}">
      ${status} <b data-status="${status}">${count}</b>
    </button>`;
  return html`<div class="filters">
    ${button('all', manifest.scenarios.length)}
    ${WORST_FIRST.map((status) => counts[status] > 0 && button(status, counts[status]))}
  </div>`;
}

function anchorOf({ sid }: ScenarioRecord): string {
  return `#${encodeURIComponent(sid.toWellFormed())}`;
}

function row(scenario: ScenarioRecord, position: number, script: string | undefined): Markup {
  const { status, file, line, tags = [] } = scenario;
  const attempt = tellingAttempt(scenario);
  const reason = gist(attempt.failure ? failureOf(attempt).reason : reasonOf(scenario), 200);
  return html`<a
    href="${anchorOf(scenario)}"
    data-position="${position}"
    data-kind="${status}"
    data-script="${script}"
    >${statusIcon(status)}<b>${titleOf(scenario)}</b
    ><time>${status !== 'skipped' && duration(scenario.duration_s)}</time
    ><small>${file}:${line} ${tags.map((tag) => `#${tag} `)}</small
    >${reason && html`<small class="gist" data-status="${status}">${reason}</small>`}</a
  >`;
}
