import {
  type Cell,
  cellText,
  isFigure,
  type Section,
  type Sheet,
  shownSections,
} from '../sheet.ts';
import { html, htmlPage, type Markup, note } from './markup.ts';
import pageStyle from './page.css?raw';
import sheetStyle from './sheet.css?raw';

/** A page that needs no other file and runs no script. */
export function sheetPage(sheet: Sheet): string {
  const figures = Object.entries(sheet.figures).map(
    ([name, cell]) =>
      html`<div>
        <dt>${name}</dt>
        <dd>${cellView(cell)}</dd>
      </div>`,
  );
  const body = html`<body class="sheet">
    <h1>${sheet.title}</h1>
    <dl class="figures">${figures}</dl>
    ${sheet.note && note(sheet.note)} ${shownSections(sheet).map(sectionView)}
  </body>`;
  const style = pageStyle + sheetStyle;
  return htmlPage({ title: sheet.title, sources: 'img-src data:', style, body });
}

function sectionView({ title, note: remark, columns = [], rows = [] }: Section): Markup {
  const look = (at: number): string => (isFigure(rows[0]?.[at]) ? 'figure' : 'words');
  const head = columns.map((name, at) => html`<th scope="col" class="${look(at)}">${name}</th>`);
  const body = rows.map(
    (row) =>
      html`<tr>
        ${row.map((cell, at) => html`<td class="${look(at)}">${cellView(cell)}</td>`)}
      </tr>`,
  );
  const table = html`<table>
    <thead>
      <tr>
        ${head}
      </tr>
    </thead>
    <tbody>
      ${body}
    </tbody>
  </table>`;
  return html`<section>
    <h2>${title}</h2>
    ${remark && note(remark)}${rows.length > 0 && table}
  </section>`;
}

function cellView(cell: Cell): Markup {
  const text = cellText(cell);
  if (typeof cell !== 'object') return html`${text}`;
  if ('tone' in cell) return html`<b data-tone="${cell.tone}">${text}</b>`;
  return html`<span class="ratio" style="--ratio: ${cell.ratio}">${text}</span>`;
}
