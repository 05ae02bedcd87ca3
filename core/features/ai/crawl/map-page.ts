import { CARD, layOut } from '../../../language/element/map-layout.ts';
import { counted } from '../../../base/wording.ts';
import { html, htmlPage, note } from '../../../results/reports/html/markup.ts';
import pageStyle from '../../../results/reports/html/page.css?raw';
import { linkTo } from '../../../results/reports/viewer-data.ts';
import mapStyle from './map-page.css?raw';
import type { ScreenMap } from '../../../results/screen-map.ts';

export const MAP_PAGE = 'screenmap.html';
const SOURCES = "img-src 'self' file: data:";

export function totalsOfMap({ screens, tried, crashes }: ScreenMap): string {
  const left = screens.reduce((sum, { untried }) => sum + untried.length, 0);
  const crashed = crashes.length === 1 ? '1 crash' : `${crashes.length} crashes`;
  return `${counted(screens.length, 'screen')}, ${counted(tried, 'move')} tried, ${left} untried, ${crashed}`;
}

/** It runs no script, and needs only the pictures beside it. */
export function mapPage(map: ScreenMap): string {
  const { size, places, arrows } = layOut(map.screens, map.edges);
  const cards = map.screens.map(({ id, name, url, picture, flow }) => {
    const { x = 0, y = 0 } = places.get(id) ?? {};
    const crashes = map.crashes.some(({ screen }) => screen === id);
    return html`<figure
      title="${url}"
      ${crashes && 'data-crashes'}
      style="left: ${x}px; top: ${y}px; width: ${CARD.width}px; height: ${CARD.height}px"
    >
      <a href="${linkTo(picture)}"><img src="${linkTo(picture)}" alt="${name}" /></a>
      <figcaption>
        <span>${name}</span>${flow && html`<a href="${linkTo(flow)}">flow</a>`}
      </figcaption>
    </figure>`;
  });
  const crashes = map.crashes.map(
    ({ cause, move, repro }) =>
      html`<li>
        <b>${move}</b>: ${cause} ${repro && html`<a href="${linkTo(repro)}">repro</a>`}
      </li>`,
  );
  const body = html`<body class="map">
    <h1>Map of ${map.target}</h1>
    ${note(totalsOfMap(map))}
    ${
      crashes.length > 0 &&
      html`<ul>
        ${crashes}
      </ul>`
    }
    <main>
      <svg width="${size.width}" height="${size.height}">
        ${arrows.map(({ path, title, isForward }) => html`<path d="${path}" ${!isForward && 'data-back'}><title>${title}</title></path>`)}
      </svg>
      ${cards}
    </main>
  </body>`;
  const style = pageStyle + mapStyle;
  return htmlPage({ title: `Map of ${map.target}`, sources: SOURCES, style, body });
}
