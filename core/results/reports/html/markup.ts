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

export function note(text: string): Markup {
  return html`<p class="note">${text}</p>`;
}

interface Page {
  title: string;
  /** What its content security policy lets it load. */
  sources: string;
  style: string;
  body: Markup;
}

export function htmlPage({ title, sources, style, body }: Page): string {
  const policy = `default-src 'none'; ${sources}; style-src 'unsafe-inline'; base-uri 'none'`;
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${policy}" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <link rel="icon" href="data:," />
        <title>${title} · Reins</title>
        ${new Markup(`<style>${style}</style>`)}
      </head>
      ${body}
    </html>`.source;
}
