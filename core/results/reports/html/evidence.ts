import { describeElement, quote } from '../../../language/element/describe.ts';
import {
  blankElement,
  type Frame,
  type Size,
  type Snapshot,
} from '../../../language/element/element.ts';
import { counted } from '../../../base/wording.ts';
import type { ScenarioRecord, StepRecord } from '../../../engine/evidence/manifest.ts';
import { artifactName } from '../outcome.ts';
import { describeActuation } from '../timeline.ts';
import { type ApprovalTarget, comparison } from './comparison.ts';
import {
  type Content,
  facts,
  html,
  jsonScript,
  linkTo,
  type Markup,
  note,
  switcher,
} from './markup.ts';
import type { Moment } from './moments.ts';

/** How long a touch stays on the video after its step. */
const TOUCH_LINGERS_S = 0.5;

interface PanelOptions {
  approval: ApprovalTarget | undefined;
  isOpen: boolean;
  /** Draws touches over every picture, and not only the one that they were aimed at. */
  touches: boolean;
}

/** What stands beside the list while a moment is selected. */
export function evidencePanel(moment: Moment, options: PanelOptions): Markup {
  const { id, ok, step, checks, alerts, before, after, tree } = moment;
  // An action's target is on the screen before it; what a check saw, on the screen after.
  const aimedAt = before && step?.actuations.length ? 'before' : 'after';
  const picture = (side: 'before' | 'after'): Content => {
    const [screen, isAimedAt] = [moment[side], side === aimedAt];
    const link = linkTo(screen?.name);
    if (!screen || !link) return note(`The screen ${side} this step was not captured.`);
    const marks = step && [
      (isAimedAt || !ok) && outline(step),
      (isAimedAt || options.touches) && touchMarks(step),
    ];
    return html`<a class="screen" href="${link}" style="${proportions(screen.viewport)}"
      ><img
        loading="lazy"
        src="${link}"
        alt="${side}: ${moment.title}"
      />${overlay(screen.viewport, marks)}</a
    >`;
  };
  const sides = [
    { name: 'before', label: 'Before', content: picture('before') },
    { name: 'after', label: 'After', content: picture('after') },
  ];
  const lines = (texts: string[] = []): Content => texts.map((text) => html`<div>${text}</div>`);
  const target = step?.fingerprint;
  return html`<section data-panel="${id}" ${!options.isOpen && 'hidden'}>
    ${checks.map((check) => comparison(check, options.approval))}
    ${
      (before ?? after)
        ? switcher('sides', sides, after && (!ok || !before) ? 'after' : after ? aimedAt : 'before')
        : note('The screen was not captured.')
    }
    ${facts({
      'Written at': step && `${step.file}:${step.line}`,
      Page: tree?.snapshot.url,
      Target: target && describeElement({ ...blankElement('', null), ...target }),
      Input: lines(step?.actuations.map(describeActuation)),
      'Waited for': lines(step?.awaited),
      Dialogs: lines(alerts?.map(({ label }) => label)),
      Generated: step?.generated,
    })}
    ${
      tree
        ? html`<h3>
              ${counted(tree.snapshot.elements.length, 'element')}
              ${tree.snapshot.partial && 'near the viewport'} afterwards
            </h3>
            <div class="card tree" tabindex="0" data-tree="${tree.name}"></div>`
        : note('The elements were not captured.')
    }
  </section>`;
}

function proportions(viewport: Size | null): Content {
  return viewport && `--ratio: ${viewport.width / viewport.height}`;
}

function overlay(viewport: Size | null, marks: Content): Content {
  return (
    viewport &&
    html`<svg viewBox="0 0 ${viewport.width} ${viewport.height}" aria-hidden="true">
      ${marks}
      <rect class="hovered" />
    </svg>`
  );
}

function outline({ fingerprint, ok }: StepRecord): Content {
  if (!fingerprint?.frame) return undefined;
  const [x, y, width, height] = fingerprint.frame;
  return html`<rect
    class="target ${!ok && 'missed'}"
    x="${x}"
    y="${y}"
    width="${width}"
    height="${height}"
    rx="3"
  />`;
}

function touchMarks({ actuations }: StepRecord): Content {
  return actuations.map(({ points }) => [
    points.length > 1 && html`<polyline points="${points.map(({ x, y }) => `${x},${y} `)}" />`,
    points.map(({ x, y }) => html`<circle class="touch" cx="${x}" cy="${y}" r="11" />`),
  ]);
}

export function videoPlayer(attempt: ScenarioRecord, touches: boolean): Content {
  const link = linkTo(artifactName(attempt.artifacts, 'video'));
  if (!link) return undefined;
  const { video_anchor_s: anchor, viewport } = attempt;
  const marks =
    touches &&
    anchor !== undefined &&
    attempt.steps.map((step) => {
      const from = step.started_at - anchor;
      const until = from + step.duration_s + TOUCH_LINGERS_S;
      return html`<g data-from="${from.toFixed(3)}" data-until="${until.toFixed(3)}" display="none"
        >${touchMarks(step)}</g
      >`;
    });
  return html`<p class="caption">Choose a step to see its moment.</p>
    <div class="screen" style="${proportions(viewport)}">
      <video controls preload="metadata" src="${link}"></video>${marks && overlay(viewport, marks)}
    </div>`;
}

export type TreeRow = [depth: number, text: string, ...frame: Frame];

/** Trees travel as data, a fraction of their size as markup, and the viewer draws the one in view. */
export function treeData(trees: Map<string, Snapshot>): Content {
  return [...trees].map(([name, { elements }]) => {
    const depths = new Map<string | null, number>();
    const rows = elements.map((element): TreeRow => {
      const { ref, parent, value, label, traits, frame } = element;
      const depth = (depths.get(parent) ?? -1) + 1;
      depths.set(ref, depth);
      const text = [
        describeElement(element),
        value && value !== label && `= ${quote(value)}`,
        traits.includes('notEnabled') && 'disabled',
        traits.includes('selected') && 'selected',
      ];
      return [depth, text.filter(Boolean).join(' '), ...(frame.map(Math.round) as Frame)];
    });
    return jsonScript(name, rows);
  });
}
