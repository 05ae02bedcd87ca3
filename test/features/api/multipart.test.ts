import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { serve } from '../../fixtures/http.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { expectRefusal, runCli } from '../../hosts/cli/cli.ts';
import { apiConfig, runApi, scenarioOf } from './fixtures.ts';

test('sends fields and files byte for byte, also after a redirect', async () => {
  const forms = [];
  const url = await serve(async (request, response) => {
    const body = await buffer(request);
    if (request.url === '/old') return void response.writeHead(307, { location: '/new' }).end();
    forms.push(await new Response(body, { headers: request.headers }).formData());
    response.end();
  });
  const photo = Buffer.from([0x89, 0xff, 0, 13, 10]);
  const { failure } = await runApi(
    { url, headers: { 'content-type': 'application/json' } },
    [
      `http: { method: POST, url: /old, multipart: { 'a "b"': [é, 2], photo: { file: cup.png, type: image/png }, note: { text: hi, filename: n.txt } } }`,
    ],
    { files: { 'scenarios/cup.png': photo } },
  );
  expect(failure).toBeNull();
  const [form] = forms;
  const [cup, note] = [form.get('photo'), form.get('note')];
  expect(form.getAll('a "b"')).toEqual(['é', '2']);
  expect([cup.name, cup.type, Buffer.from(await cup.bytes())]).toEqual([
    'cup.png',
    'image/png',
    photo,
  ]);
  expect([note.name, await note.text()]).toEqual(['n.txt', 'hi']);
});

test.each([
  ['multipart: { a: { file: lost.png } }', 'There is no file lost.png'],
  ['multipart: { a: { file: ../../cup.png } }', 'outside'],
  ['multipart: { a: b }, json: {}', 'only one of'],
  ['undo: { method: POST, url: /a, multipart: { a: { file: a.yaml } } }', 'no `file`'],
])('refuses %s before it sends anything', async (keys, message) => {
  const cwd = tempFolder({
    'reins.config.yaml': apiConfig({ url: 'http://127.0.0.1:1' }),
    'scenarios/a.yaml': scenarioOf(`http: { method: POST, url: /a, ${keys} }`),
  });
  expectRefusal(await runCli(['run'], { cwd }), 2, message);
});
