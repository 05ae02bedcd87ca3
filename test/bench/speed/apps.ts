// The apps that the speed benchmarks run on. Each is served until it is disposed.
import { join } from 'node:path';
import { end, REPOSITORY, startServer } from '../../e2e/fixtures/processes.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { startGitea } from '../../soak/gitea.ts';
import { installApps, serve, serveSwaggerUi, serveTodoMvc } from '../../soak/third-party-apps.ts';
import { answerOrders } from './orders-app.ts';

export const SHOP_PASSWORD = 'oolong-2049';

export function servePage(page) {
  return serve((_request, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(page),
  );
}

/** Five elements a row. */
export function tableOf(elements) {
  const row = (_, at) =>
    `<li data-testid="row.${at}"><input type="checkbox" aria-label="Mark ${at}"> <b>Order ${at}</b> <i>${at * 3} cups</i> <button data-testid="choose.${at}" value="${at}">Choose ${at}</button></li>`;
  return `<!doctype html><title>Orders</title><input data-testid="note" aria-label="Note"><p data-testid="chosen" id="chosen">&nbsp;</p>
<ul onclick="if (event.target.matches('button')) chosen.append(' ' + event.target.value)">${Array.from({ length: elements / 5 }, row).join('')}</ul>`;
}

export const APPS = {
  async shop() {
    const { child, url } = await startServer([join(REPOSITORY, 'resources/demo/shop/server.js')], {
      PORT: '0',
    });
    return { url, [Symbol.dispose]: () => void end(child) };
  },
  todos() {
    installApps();
    return serveTodoMvc('react');
  },
  orders: () => serve(answerOrders),
  async gitea() {
    const gitea = await startGitea(tempFolder({}));
    return { ...gitea, url: `${gitea.url}user/login?redirect_to=/tester/shop/issues` };
  },
  table: () => servePage(tableOf(10_000)),
  swagger() {
    installApps();
    return serveSwaggerUi(SHOP_PASSWORD);
  },
};
