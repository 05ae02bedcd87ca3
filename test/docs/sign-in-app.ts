// The app that the guide to signing in describes. It lists who signed in.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const FORM = `<form method="post">
  <label>Email <input name="email"></label>
  <label>Password <input name="password" type="password"></label>
  <button>Sign in</button>
</form>`;
const MENU = '<a href="/orders">Orders</a> <a href="/logout">Sign out</a>';
const HEADINGS = { '/orders': 'Your orders', '/profile': 'Profile', '/settings': 'Settings' };

export function signInApp(password) {
  const [accounts, signIns] = [new Map(), []];
  async function answer(request, response) {
    const form = new URLSearchParams(await text(request));
    if (form.get('password') === password) {
      const cookie = `sid=${randomUUID()}`;
      accounts.set(cookie, form.get('email'));
      signIns.push(form.get('email'));
      response.writeHead(303, { location: '/', 'set-cookie': `${cookie}; HttpOnly` }).end();
      return;
    }
    if (request.url === '/logout') accounts.delete(request.headers.cookie);
    const email = accounts.get(request.headers.cookie);
    const page = email
      ? `${MENU}<h1>${HEADINGS[request.url] ?? 'Home'}</h1><p>${email}</p>`
      : '<a href="/login">Sign in</a>';
    response.writeHead(200, { 'content-type': 'text/html' });
    response.end(request.url === '/login' ? FORM : page);
  }
  return { server: createServer((request, response) => void answer(request, response)), signIns };
}
