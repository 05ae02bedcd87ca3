import { stringify } from 'yaml';
import type { Snapshot } from '../../../language/element/element.ts';
import { duration } from '../../../base/wording.ts';
import {
  attemptsOf,
  failureOf,
  type Manifest,
  type ScenarioRecord,
} from '../../../engine/evidence/manifest.ts';
import { distinctArtifacts, tellingAttempt, titleOf } from '../outcome.ts';
import { readAppTrace, readExchanges, readLog, readTree } from '../stored-evidence.ts';
import { hasFailed } from '../timeline.ts';
import { adviceLines, readAdvice } from '../advice.ts';
import { evidencePanel, treeData, videoPlayer } from './evidence.ts';
import { type Content, html, linkTo, type Markup, note, statusIcon, switcher } from './markup.ts';
import { momentsOf, openingMoment } from './moments.ts';
import { requestList } from './requests.ts';
import { stepList } from './steps.ts';

const LOG_LINES_SHOWN = 2000;

export interface ViewContext {
  directory: string;
  manifest: Manifest;
  /** The scenario as executed. */
  yaml: string | undefined;
}

export async function scenarioView(
  scenario: ScenarioRecord,
  context: ViewContext,
): Promise<Markup> {
  const { status, file, line, description, tags = [], skip_reason, viewport } = scenario;
  const attempts = attemptsOf(scenario);
  const panes = [];
  for (const [at, attempt] of attempts.entries()) {
    panes.push({
      name: String(at),
      label: html`${statusIcon(attempt.failure ? 'failed' : 'passed')} Attempt ${at + 1}`,
      content: await attemptView(attempt, attempt === scenario, context),
    });
  }
  const details = [
    `${file}:${line}`,
    scenario.engine ?? scenario.backend,
    scenario.device_name ?? scenario.device,
    scenario.device_runtime,
    viewport && `${viewport.width} × ${viewport.height}`,
    status !== 'skipped' && duration(scenario.duration_s),
    ...tags.map((tag) => `#${tag}`),
  ];
  const standing =
    status === 'flaky'
      ? `Flaky: it failed, then passed on attempt ${attempts.length}.`
      : skip_reason && `${status === 'skipped' ? 'Skipped' : 'In quarantine'}: ${skip_reason}`;
  return html`<h2>${statusIcon(status)} ${titleOf(scenario)}</h2>
    <p class="details">${details.map((one) => one && html`<span>${one}</span>`)}</p>
    ${description && html`<p class="description">${description}</p>`}
    ${standing && html`<p class="warning">${standing}</p>`}
    ${
      attempts.length === 1
        ? panes[0]?.content
        : switcher('attempts', panes, String(attempts.indexOf(tellingAttempt(scenario))))
    }`;
}

async function attemptView(
  attempt: ScenarioRecord,
  isLast: boolean,
  context: ViewContext,
): Promise<Markup> {
  const { directory, manifest, yaml } = context;
  const exchanges = await readExchanges(directory, attempt);
  const log = (await readLog(directory, attempt))?.split('\n').filter(Boolean);
  const intervals = await readAppTrace(directory, attempt);
  const advice = attempt.failure && (await readAdvice(directory, attempt));
  const trees = new Map<string, Snapshot>();
  for (const { name, kind } of distinctArtifacts(attempt)) {
    const tree = kind === 'elements' && (await readTree(directory, name));
    if (tree) trees.set(name, tree);
  }
  const moments = momentsOf(attempt, trees);
  const opening = openingMoment(attempt, moments);
  const touches = manifest.touch_markers ?? false;
  const panels = moments.map((moment) =>
    evidencePanel(moment, {
      isOpen: moment === opening,
      touches,
      // `reins approve` reads a scenario's last attempt only.
      approval: isLast ? { runId: manifest.runId, sid: attempt.sid } : undefined,
    }),
  );
  const video = videoPlayer(attempt, touches);
  const media = [
    { name: 'screen', label: 'Screen', content: panels },
    { name: 'video', label: 'Video', content: video },
  ];
  const steps = html`<div class="columns">
    <div>${preconditions(attempt)}${stepList(attempt, moments, opening, exchanges)}</div>
    <div class="evidence">${video ? switcher('media', media, 'screen') : panels}</div>
  </div>`;
  const tabs = [
    { name: 'steps', label: 'Steps', content: steps },
    {
      name: 'requests',
      label: tally('Requests', exchanges?.length, exchanges?.some(hasFailed)),
      content: requestList(attempt, exchanges),
    },
    {
      name: 'log',
      label: tally(attempt.device_name ? 'Device log' : 'Console', log?.length, log?.some(isError)),
      content: logView(log),
    },
    ...(intervals
      ? [
          {
            name: 'trace',
            label: tally('App trace', intervals.length, false),
            content: logView(
              intervals.map(({ name, begin, durationMs }) => `${begin}  ${name}  ${durationMs} ms`),
            ),
          },
        ]
      : []),
    { name: 'files', label: 'Files', content: fileList(attempt) },
    {
      name: 'yaml',
      label: 'YAML',
      content: yaml ? html`<pre class="card">${yaml}</pre>` : note('The YAML was not captured.'),
    },
  ];
  const warnings = [
    ...(attempt.warnings ?? []),
    ...(attempt.skipped_captures ?? []).map(
      ({ kind, reason }) => `Not captured: ${kind}. ${reason}`,
    ),
  ];
  return html`<div class="attempt">
    ${failureCard(attempt)}
    ${advice && html`<pre class="card advice">${adviceLines(advice).join('\n')}</pre>`}
    ${warnings.map((text) => html`<p class="warning">${text}</p>`)}
    ${switcher('tabs', tabs, 'steps')} ${treeData(trees)}
  </div>`;
}

function failureCard(attempt: ScenarioRecord): Content {
  if (!attempt.failure) return undefined;
  const { file, line, title, reason } = failureOf(attempt);
  return html`<div class="failure">
    <p><b>${file}:${line}</b> ${title}</p>
    <pre>${reason}</pre>
  </div>`;
}

function preconditions({ preconditions = {} }: Partial<Record<'preconditions', object>>): Content {
  if (Object.keys(preconditions).length === 0) return undefined;
  return html`<h3>Preconditions</h3>
    <pre class="card">${stringify(preconditions, { lineWidth: 0 })}</pre>`;
}

function tally(label: string, count: number | undefined, isBad: boolean | undefined): Markup {
  return html`${label}
  ${!!count && html`<b class="count" data-status="${isBad && 'failed'}">${count}</b>`}`;
}

const isError = (line: string): boolean => /^\S+ \[(page)?error\]/.test(line);

function logView(lines: string[] | undefined): Content {
  if (!lines) return note('The console was not captured.');
  if (lines.length === 0) return note('Nothing was logged.');
  const shown = lines
    .slice(-LOG_LINES_SHOWN)
    .map((line) => html`<pre data-status="${isError(line) && 'failed'}">${line}</pre>`);
  return [
    lines.length > shown.length &&
      note(`The last ${shown.length} lines. The whole log is under Files.`),
    html`<div class="card log">${shown}</div>`,
  ];
}

function fileList(attempt: ScenarioRecord): Content {
  const links = distinctArtifacts(attempt).flatMap(({ name, kind }) => {
    const link = linkTo(name);
    return link ? html`<li><a href="${link}">${name}</a> <small>${kind}</small></li>` : [];
  });
  if (links.length === 0) return note('No files were kept.');
  return [
    html`<ul class="card files">
      ${links}
    </ul>`,
  ];
}
