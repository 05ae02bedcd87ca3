import type { ScenarioStatus } from '../../../engine/evidence/manifest.ts';
import { withoutControls } from '../text.ts';

/** HTML that is safe as it stands. Anything else that `html` is given becomes text. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type Content = Markup | string | number | false | null | undefined | Content[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

function render(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(render).join('');
  if (content === false || content === null || content === undefined) return '';
  return withoutControls(String(content)).replace(/[&<>"]/g, (one) => ENTITIES[one] ?? one);
}

/** The template's own indentation is dropped; attributes must be in double quotes. */
export function html(template: TemplateStringsArray, ...values: Content[]): Markup {
  const parts = template.map((part, at) => part.replace(/\n\s*/g, ' ') + render(values[at]));
  return new Markup(parts.join(''));
}

/** Data for the viewer. The browser does not run it, and no text in it can end the element. */
export function jsonScript(name: string, value: unknown): Markup {
  const json = JSON.stringify(value).replaceAll('<', '\\u003c');
  return new Markup(`<script type="application/json" data-name="${render(name)}">${json}</script>`);
}

/** The address of a run's file. A name that leads out of the run's folder has none. */
export function linkTo(name: string | null | undefined): string | undefined {
  const segments = name?.toWellFormed().split('/');
  if (!segments || segments.some((one) => ['', '..'].includes(one) || one.includes('\\')))
    return undefined;
  return segments.map(encodeURIComponent).join('/');
}

export function statusIcon(status: ScenarioStatus): Markup {
  return html`<i class="status" data-status="${status}" role="img" aria-label="${status}"></i>`;
}

export function note(text: string): Markup {
  return html`<p class="note">${text}</p>`;
}

/** A list of names and values, without those that are empty. */
export function facts(values: Record<string, Content>): Content {
  const rows = Object.entries(values).filter(([, value]) => render(value) !== '');
  const entries = rows.map(
    ([name, value]) =>
      html`<dt>${name}</dt>
        <dd>${value}</dd>`,
  );
  return rows.length > 0 && html`<dl class="facts">${entries}</dl>`;
}

export interface Pane {
  name: string;
  label: Content;
  content?: Content;
}

/** Buttons, of which each shows its pane. `shared` stands under them whichever is chosen. */
export function switcher(look: string, panes: Pane[], shown: string, shared?: Content): Markup {
  const buttons = panes.map(
    ({ name, label }) =>
      html`<button data-show="${name}" aria-pressed="${String(name === shown)}">${label}</button>`,
  );
  const contents = panes.map(
    ({ name, content }) =>
      content && html`<div data-pane="${name}" ${name !== shown && 'hidden'}>${content}</div>`,
  );
  return html`<div class="switcher ${look}" data-shown="${shown}">
    <div class="choices">${buttons}</div>
    ${contents}${shared}
  </div>`;
}
