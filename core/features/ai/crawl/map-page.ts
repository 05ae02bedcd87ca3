import { CARD, layOut } from '../../../language/element/map-layout.ts';
import { counted } from '../../../base/wording.ts';
import { html, linkTo, Markup, note } from '../../../results/reports/html/markup.ts';
import pageStyle from '../../../results/reports/html/page.css?raw';
import mapStyle from './map-page.css?raw';
import type { ScreenMap } from '../../../results/screen-map.ts';

export const MAP_PAGE = 'screenmap.html';
const POLICY =
  "default-src 'none'; img-src 'self' file: data:; style-src 'unsafe-inline'; base-uri 'none'";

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
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${POLICY}" />
        <link rel="icon" href="data:," />
        <title>Map of ${map.target} · Reins</title>
        ${new Markup(`<style>${pageStyle}${mapStyle}</style>`)}
      </head>
      <body class="map">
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
      </body>
    </html>`.source;
}
