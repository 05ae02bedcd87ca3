import { join } from 'shlex';
import type { AssertionRecord, VisualRecord } from '../../../engine/evidence/manifest.ts';
import { type Content, html, linkTo, type Markup, switcher } from './markup.ts';

export interface ApprovalTarget {
  runId: string;
  sid: string;
}

/** A visual or golden check against what it expected, with the command that accepts the change. */
export function comparison(check: AssertionRecord, target: ApprovalTarget | undefined): Content {
  const { ok, visual, golden } = check;
  const approval = (...flags: string[]): Content =>
    !ok &&
    target &&
    html`<p class="approval">
      If this is right, accept it:
      <code>${join(['reins', 'approve', target.runId, '--scenario', target.sid, ...flags])}</code>
    </p>`;
  if (golden) return approval('--goldens');
  if (!visual) return undefined;
  const remarks = [
    visual.engine,
    visual.element_scoped && 'one element',
    visual.masked_selectors?.length > 0 && `without ${visual.masked_selectors.join(', ')}`,
  ];
  return html`<div class="visual">
    <p>
      <b>${visual.baseline_name}</b>
      <span class="count" data-status="${ok ? 'passed' : 'failed'}">${badge(visual)}</span>
      <small>${remarks.filter(Boolean).join(' · ')}</small>
    </p>
    ${views(visual, ok)} ${approval()}
  </div>`;
}

function badge({ missing, diff_pct: percent }: VisualRecord): string {
  if (missing) return 'No baseline';
  if (typeof percent !== 'number') return 'Not compared';
  return `${percent > 0 && percent < 0.01 ? '< 0.01' : Number(percent.toFixed(2))}% differs`;
}

function views(visual: VisualRecord, ok: boolean): Markup {
  const layer = (name: 'baseline' | 'actual' | 'diff'): Content => {
    const link = linkTo(visual[name]);
    return link && html`<img class="${name}" loading="lazy" src="${link}" alt="${name}" />`;
  };
  if (!visual.baseline) return html`<div class="layers">${layer('actual')}</div>`;
  const hasDiff = !ok && Boolean(visual.diff);
  const modes = ['Swipe', 'Onion', 'Blend', ...(hasDiff ? ['Diff'] : [])];
  return switcher(
    'modes',
    modes.map((label) => ({ name: label.toLowerCase(), label })),
    hasDiff ? 'diff' : 'swipe',
    html`<div class="layers">${layer('baseline')}${layer('actual')}${hasDiff && layer('diff')}</div>
      <label class="slider">
        Baseline <input type="range" aria-label="From baseline to actual" /> Actual
      </label>`,
  );
}
