// An app that the server renders page by page. Each visitor's changes stay in a cookie.
import { text } from 'node:stream/consumers';

const TEAS = ['Sencha', 'Assam', 'Oolong', 'Matcha', 'Rooibos'];
const STYLE = `body { font: 15px sans-serif; margin: 0 } nav { background: #234; padding: 12px } nav a { color: white; margin: 8px }
main { padding: 16px } td, th { padding: 4px 16px; border-bottom: 1px solid #ddd } label { display: block; margin: 8px 0 }`;

const escaped = (words) => words.replace(/[&<"]/g, (one) => `&#${one.charCodeAt(0)};`);

function pageOf({ pathname, searchParams }, changes) {
  const orders = Array.from({ length: 60 }, (_, at) => ({
    id: String(at + 100),
    tea: TEAS[at % TEAS.length],
    note: '',
    ...(changes.id === String(at + 100) && changes),
  }));
  const [, , id, action] = pathname.split('/');
  const order = orders.find((one) => one.id === id);
  if (order && action)
    return `<h1>Edit order ${id}</h1><form method="post" action="/orders/${id}">
      <label>Note <input name="note"></label><label>Street <input name="street"></label>
      <label for="tea">Tea</label><select id="tea" name="tea">${TEAS.map((tea) => `<option>${tea}`).join('')}</select>
      <label><input type="checkbox" name="gift"> Gift</label><button>Save</button></form>`;
  if (order)
    return `<h1>Order ${id}</h1><p data-testid="tea">${escaped(order.tea)}</p>
      <p data-testid="note">${escaped(order.note)}</p><a href="/orders/${id}/edit">Edit</a>`;
  const rows = orders
    .filter(({ tea }) => tea.includes(searchParams.get('tea') ?? ''))
    .map(
      (one) =>
        `<tr><td><a href="/orders/${one.id}">Order ${one.id}</a><td>${escaped(one.tea)}<td>${escaped(one.note)}`,
    );
  return `<h1>Orders</h1><form action="/"><label>Kind <input name="tea"></label><button>Search</button></form>
    <p data-testid="count">${rows.length} orders</p><table><tr><th>Order<th>Tea<th>Note${rows.join('')}</table>`;
}

export async function answerOrders(request, response) {
  const url = new URL(request.url, 'http://app');
  if (url.pathname === '/style.css')
    return response
      .writeHead(200, { 'content-type': 'text/css', 'cache-control': 'max-age=600' })
      .end(STYLE);
  if (request.method === 'POST') {
    const cookie = `changes=id=${url.pathname.split('/')[2]}&${await text(request)}; Path=/`;
    return response.writeHead(303, { location: url.pathname, 'set-cookie': cookie }).end();
  }
  const changes = new URLSearchParams(request.headers.cookie?.replace('changes=', ''));
  response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' });
  response.end(`<!doctype html><title>Orders</title><link rel="stylesheet" href="/style.css">
    <nav><a href="/">All orders</a></nav><main>${pageOf(url, Object.fromEntries(changes))}</main>`);
}
