import { counted, duration } from '../../../base/wording.ts';
import type {
  AssertionRecord,
  ExchangeRecord,
  ScenarioRecord,
  StepPhase,
} from '../../../engine/evidence/manifest.ts';
import { gist } from '../text.ts';
import { type Stretch, timelineOf } from '../timeline.ts';
import { type Content, html, type Markup, note, statusIcon } from './markup.ts';
import type { Moment } from './moments.ts';
import { requestLines } from './requests.ts';

const PHASES: Record<StepPhase, string> = {
  signIn: 'Sign-in',
  setup: 'Setup',
  steps: 'Steps',
  interrupt: 'Interrupt',
  cleanup: 'Cleanup',
};

type Entry = Stretch & { id: number };

const iconOf = (ok: boolean): Markup => statusIcon(ok ? 'passed' : 'failed');
const phaseOf = ({ step }: Entry): StepPhase => step.phase ?? 'steps';

/** Steps and requests by time, under their phases and folded into their groups. */
export function stepList(
  attempt: ScenarioRecord,
  moments: Moment[],
  opening: Moment | undefined,
  exchanges: ExchangeRecord[] = [],
): Content {
  const { atLaunch, stretches } = timelineOf(attempt, exchanges);
  const entries = stretches.map((stretch, id) => ({ ...stretch, id }));
  const positions = new Map(exchanges.map((exchange, position) => [exchange, position]));
  const anchor = attempt.video_anchor_s;

  const button = (id: number, instant: number | undefined, content: Content): Markup =>
    html`<button
      class="step"
      data-moment="${id}"
      data-seek="${anchor !== undefined && instant !== undefined && (instant - anchor).toFixed(3)}"
      aria-current="${String(id === opening?.id)}"
    >
      ${content}
    </button>`;

  const stepRow = ({ step, requests, id }: Entry): Content => {
    const { ok, title, name, from, reason, assertion_results: checks } = step;
    const remarks = [
      name,
      from,
      step.decision,
      ...step.warnings.map((warning) => `Warning: ${warning}`),
    ];
    // The card above the list holds the scenario's own failure in full.
    const told = id === opening?.id && reason ? gist(reason, 160) : reason;
    return [
      button(id, step.started_at, [
        iconOf(ok),
        html`<code>${title}</code><time>${duration(step.duration_s)}</time>`,
        remarks.map((remark) => remark && html`<small>${remark}</small>`),
        checks.map((check) => html`<span class="check">${checkLine(check)}</span>`),
        told && checks.every((check) => check.ok) && html`<span class="reason">${told}</span>`,
      ]),
      requestLines(requests, positions),
    ];
  };

  const grouped = (members: Entry[], depth: number): Content =>
    runsOf(members, ({ step }) => step.groups?.[depth]).map(([group, inside]) => {
      if (group === undefined) return inside.map(stepRow);
      const ok = inside.every(({ step }) => step.ok);
      const seconds = inside.reduce((sum, { step }) => sum + step.duration_s, 0);
      return html`<details class="group" ${!ok && 'open'}>
        <summary>
          ${iconOf(ok)}<b>${group}</b>
          <time>${counted(inside.length, 'step')}, ${duration(seconds)}</time>
        </summary>
        ${grouped(inside, depth + 1)}
      </details>`;
    });

  const hasPhases = entries.some((entry) => phaseOf(entry) !== 'steps');
  const phases = (members: Entry[]): Content =>
    runsOf(members, phaseOf).map(([phase, inside]) => [
      hasPhases && html`<h3>${PHASES[phase] ?? phase}</h3>`,
      grouped(inside, 0),
    ]);

  const unreached = attempt.unreached.map(
    ({ title }) =>
      html`<div class="step unreached">${statusIcon('skipped')}<code>${title}</code></div>`,
  );
  // `expect` is judged before the cleanup.
  const cleanup = entries.findIndex((entry) => phaseOf(entry) === 'cleanup');
  const body = cleanup < 0 ? entries : entries.slice(0, cleanup);
  const last = body.at(-1)?.step;
  const judging = moments[entries.length];
  const expectations = judging?.checks.map((check) =>
    button(judging.id, last && last.started_at + last.duration_s, checkLine(check)),
  );
  if (moments.length + unreached.length + atLaunch.length === 0) return note('No step ran.');
  return html`<div class="card steps">
    ${requestLines(atLaunch, positions)} ${phases(body)}
    ${unreached.length > 0 && [html`<h3>Not reached</h3>`, unreached]}
    ${!!expectations?.length && [html`<h3>Expectations</h3>`, expectations]}
    ${phases(entries.slice(body.length))}
  </div>`;
}

function checkLine({ ok, detail, from, reason }: AssertionRecord): Content {
  return [
    iconOf(ok),
    html`<code>${detail}</code>`,
    from && html`<small>${from}</small>`,
    !ok && reason && html`<span class="reason">${reason}</span>`,
  ];
}

/** Neighbours that share a key. */
function runsOf<Item, Key>(items: Item[], keyOf: (item: Item) => Key): [Key, Item[]][] {
  const runs: [Key, Item[]][] = [];
  for (const item of items) {
    const [key, current] = [keyOf(item), runs.at(-1)];
    if (current && current[0] === key) current[1].push(item);
    else runs.push([key, [item]]);
  }
  return runs;
}
