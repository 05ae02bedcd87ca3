import { execFileSync } from 'node:child_process';
import { createServer } from 'node:https';
import { expect, test } from 'vitest';
import { ensureAppServer } from '../../../core/engine/run/app-server.ts';
import { guestProject } from '../../../core/hosts/team/projects/guest.ts';
import { html, serve } from '../../fixtures/http.ts';
import { configOf, loadFiles, runFiles } from '../../fixtures/project.ts';
import { scenarioOf, titled } from '../../fixtures/run-steps.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();
const pemOf = (flags) =>
  String(
    execFileSync('openssl', `req -x509 -newkey rsa:2048 -keyout - ${flags}`.split(' '), {
      stdio: 'pipe',
    }),
  );
const own = pemOf('-nodes -subj /CN=localhost');
const client = pemOf('-passout pass:open-sesame -subj /CN=qa');
const environment = { PHRASE: 'open-sesame' };
const CERTIFICATE = 'clientCertificate: { cert: qa.pem, passphrase: "${secrets.PHRASE}" }';

async function project(app, { asks = true } = {}) {
  const options = { key: own, cert: own, ca: client, requestCert: asks };
  const server = createServer(options, (request, response) =>
    html(`<title>${request.socket.getPeerCertificate().subject?.CN}</title>`)(request, response),
  );
  const url = (await serve(undefined, server)).replace('http', 'https');
  const rest = `run: { secrets: [PHRASE] }\nservices: { server: { cmd: 'node -e "setInterval(Date, 99)"', readyTimeout: 0.1 } }`;
  return {
    'reins.config.yaml': configOf(`app: { ${app} }\n${rest}`, url),
    'scenarios/a.yaml': scenarioOf(titled('qa')),
    'qa.pem': client,
  };
}

test('the browser shows a client certificate, and a failure names the need for one', async () => {
  const run = async (app) =>
    (
      await runFiles(await project(`ignoreHttpsErrors: true, ${app}`), {
        backend: web.backend,
        environment,
      })
    ).failures[0];
  expect(await run(CERTIFICATE)).toBeNull();
  expect(await run('')).toMatch(/asks for a client certificate.*app\.clientCertificate/s);
  expect(await run('clientCertificate: { cert: qa.pem, passphrase: wrong-one }')).toContain(
    'app.clientCertificate cannot be used',
  );
  expect(await run('clientCertificate: { cert: absent.pem }')).toContain('absent.pem');
});

test('the check that the server is ready gets through as the browser does', async () => {
  const check = async (app, options) => {
    const { target } = await loadFiles(await project(app, options));
    return ensureAppServer(
      target,
      { ...process.env, ...environment },
      new AbortController().signal,
    );
  };
  expect(await check('ignoreHttpsErrors: true', { asks: false })).toBeUndefined();
  expect(await check(`ignoreHttpsErrors: true, ${CERTIFICATE}`)).toBeUndefined();
  await expect(check('', { asks: false })).rejects.toThrow('a certificate that is not trusted');
});

test('on a team server, the certificate must be in the project', async () => {
  const config = configOf('app: { clientCertificate: { pfx: ../qa.p12 } }', 'https://app.test/');
  await expect(guestProject(tempFolder({ 'reins.config.yaml': config }))).rejects.toThrow(
    'app.clientCertificate leads out of the project',
  );
});
