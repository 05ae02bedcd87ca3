import { createHash } from 'node:crypto';
import { script, style } from 'virtual:report-viewer';
import {
  failureOf,
  type Manifest,
  type ScenarioRecord,
} from '../../../engine/evidence/manifest.ts';
import { totalsOf, verdictOf } from '../../../engine/evidence/verdict.ts';
import { HTML_DATA_FOLDER, HTML_NAME } from '../names.ts';
import { failureScreen, tellingAttempt } from '../outcome.ts';
import { readYamlEntries } from '../stored-evidence.ts';
import { linkTo, type ReportIndex, WORST_FIRST } from '../viewer-data.ts';
import { type Content, html, htmlPage, Markup } from './markup.ts';
import { indexOf, readScenario } from './report-data.ts';

/** How many characters of scenarios report.html holds itself. */
const INLINE_BUDGET = 4_000_000;

const SCRIPT_HASH = createHash('sha256').update(script).digest('base64');
const SOURCES = `img-src 'self' file: data:; media-src 'self' file:; script-src 'sha256-${SCRIPT_HASH}' 'strict-dynamic'`;

/** No text in it can end a script element. */
const jsonOf = (value: unknown): string => JSON.stringify(value).replaceAll('<', '\\u003c');
const dataScript = (id: string, json: string): Markup =>
  new Markup(`<script type="application/json" id="${id}">${json}</script>`);

/**
 * report.html holds every scenario's row, and as many whole scenarios as fit, the worst first. Each
 * of the others is a script beside it, as a page that is opened from disk can load nothing else.
 */
export async function* htmlFiles(
  directory: string,
  manifest: Manifest,
): AsyncGenerator<{ name: string; content: string }> {
  const yaml = (await readYamlEntries(directory)) ?? [];
  const listed = manifest.scenarios
    .map((scenario, at) => ({ ...scenario, yaml_index: scenario.yaml_index ?? at }))
    .sort((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status));
  const index = indexOf(manifest, listed);
  const data = [dataScript('index', jsonOf(index))];
  let room = INLINE_BUDGET;
  for (const [position, scenario] of listed.entries()) {
    const read = await readScenario(directory, scenario);
    const json = jsonOf({ ...read, yaml: yaml[scenario.yaml_index] });
    if (json.length > room) {
      const content = `reinsScenario(${position}, ${JSON.stringify(json)});\n`;
      yield { name: `${HTML_DATA_FOLDER}/${position}.js`, content };
    } else {
      room -= json.length;
      data.push(dataScript(`scenario-${position}`, json));
    }
  }
  const body = html`<body>
    <div id="root">${withoutScripts(index, listed)}</div>
    ${data}${new Markup(`<script type="module">${script}</script>`)}
  </body>`;
  const title = `${verdictOf(manifest)} · ${manifest.runId}`;
  yield { name: HTML_NAME, content: htmlPage({ title, sources: SOURCES, style, body }) };
}

/** Some CI servers forbid scripts in what they serve. Elsewhere the viewer replaces this. */
function withoutScripts(index: ReportIndex, scenarios: ScenarioRecord[]): Markup {
  const { sourceName, details, remarks, fault, rows } = index;
  const entries = rows.map(
    ({ status, title, place, reason }, at) =>
      html`<li>
        <b>${status}: ${title}</b> <small>${place}</small>
        ${plainFailure(tellingAttempt(scenarios[at]!)) || html`<p>${reason}</p>`}
      </li>`,
  );
  return html`<main class="without-scripts">
    <h1>${verdictOf(index)} ${sourceName}: ${totalsOf({ scenarios })}</h1>
    ${[details.join(' · '), ...remarks, fault].map((text) => text && html`<p>${text}</p>`)}
    <p>For every step, request and log, download the run's folder and open this page from there.</p>
    <ol>
      ${entries}
    </ol>
  </main>`;
}

function plainFailure(attempt: ScenarioRecord): Content {
  if (!attempt.failure) return undefined;
  const { file, line, title, reason } = failureOf(attempt);
  const steps = attempt.steps.map((step) => `${step.ok ? 'ok  ' : 'FAIL'} ${step.title}`);
  const picture = linkTo(failureScreen(attempt));
  return [
    html`<pre>${[...steps, '', `${file}:${line} ${title}`, reason].join('\n').trim()}</pre>`,
    picture && html`<a href="${picture}">The screen when it failed</a>`,
  ];
}
