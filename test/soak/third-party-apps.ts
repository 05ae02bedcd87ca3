import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import sirv from 'sirv';
import { REPOSITORY } from '../e2e/fixtures/processes.ts';

const installed = (...parts) => sirv(join(REPOSITORY, 'node_modules', ...parts));

async function serve(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

export function serveTodoMvc(framework) {
  return serve(installed('todomvc', 'examples', framework));
}

const json = (schema) => ({ 'application/json': { schema } });
const TEA_API = {
  openapi: '3.0.3',
  info: { title: 'Tea API', version: '1' },
  components: { securitySchemes: { staff: { type: 'http', scheme: 'basic' } } },
  security: [{ staff: [] }],
  paths: {
    '/teas': {
      get: {
        summary: 'Search the teas',
        parameters: [
          { name: 'name', in: 'query', schema: { type: 'string' } },
          { name: 'kind', in: 'query', schema: { type: 'string', enum: ['black', 'green'] } },
        ],
        responses: { 200: { description: 'The teas', content: json({ type: 'object' }) } },
      },
      post: {
        summary: 'Add a tea',
        requestBody: { content: json({ type: 'object' }) },
        responses: { 201: { description: 'Added' } },
      },
    },
  },
};

/** Swagger UI as it is published, pointed at a small API of ours in place of its public sample. */
export function serveSwaggerUi(password) {
  const files = installed('swagger-ui-dist');
  const initializer = `onload = () => SwaggerUIBundle({ url: '/openapi.json', dom_id: '#swagger-ui', validatorUrl: null })`;
  return serve(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://app');
    const reply = (status, body, type = 'application/json') =>
      response.writeHead(status, { 'content-type': type }).end(body);
    if (pathname === '/swagger-initializer.js') return reply(200, initializer, 'text/javascript');
    if (pathname === '/openapi.json') return reply(200, JSON.stringify(TEA_API));
    if (pathname !== '/teas') return files(request, response);
    await text(request);
    if (request.headers.authorization !== `Basic ${btoa(`staff:${password}`)}`)
      return reply(403, '{}');
    reply(
      200,
      JSON.stringify({ found: `${searchParams.get('kind')} ${searchParams.get('name')}` }),
    );
  });
}
