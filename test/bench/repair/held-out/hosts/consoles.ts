// Front ends of servers, with fixed answers in place of the server.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { json, scripts } from '../../hosts/markup.ts';
import { FORGET, PACKAGES, page, read, routes } from './routes.ts';

const NOON = Date.parse('2024-03-15T12:00:00Z');

const JOBS = ['Corner cafe', 'Station kiosk'].map((customer, at) => ({
  ...{ id: `${41 + at}`, name: 'send parcel', progress: 0, attempts: 1, isFailed: true },
  ...{ timestamp: NOON, processedOn: NOON + 2000, finishedOn: NOON + 5000 },
  ...{ data: { customer }, opts: { attempts: 1 }, returnValue: null },
  failedReason: 'No courier',
  stacktrace: ['Error: No courier'],
}));

const QUEUES = ['parcels', 'invoices', 'newsletters', 'refunds'].map((name, at) => {
  const counts = { active: 1, waiting: 4, completed: 17, failed: 2, delayed: 0, paused: 0 };
  return {
    ...{ name, counts, type: 'bull', statuses: ['latest', ...Object.keys(counts)] },
    ...{ readOnlyMode: false, allowRetries: true, allowCompletedRetries: true, isPaused: at === 3 },
    jobs: at === 0 ? JOBS : [],
    pagination: { pageCount: 1, range: { start: 0, end: 9 } },
  };
});

const REDIS = {
  ...{ redis_version: '7.2.4', used_memory: '2097152', total_system_memory: '8589934592' },
  ...{ mem_fragmentation_ratio: '1.2', connected_clients: '5', blocked_clients: '1' },
};

function bullBoard(release) {
  const values = {
    basePath: release === 'bull-board-3' ? `/${release}/dist` : `/${release}/dist/`,
    title: 'Bull Dashboard',
    uiConfig: '{}',
  };
  return read(release, 'dist/index.ejs').replace(/<%[=-] (\w+) %>/g, (_, key) => values[key] ?? '');
}

const mailbox = (name) => [{ name, address: `${name.toLowerCase()}@tea.example` }];

const MAILS = [
  'Your order',
  'Parcel on its way',
  'Reset your password',
  'Spring harvest',
  'Invoice 41',
].map((subject, at) => ({
  ...{ id: `mail${at}`, subject, from: mailbox('Shop'), to: mailbox(at % 2 ? 'Kiosk' : 'Cafe') },
  ...{ time: new Date(NOON + at * 3_600_000), date: new Date(NOON + at * 3_600_000) },
  ...{ read: at < 2, text: 'Thank you for choosing our tea.', headers: { subject } },
  envelope: { from: mailbox('Shop')[0], to: mailbox('Cafe') },
}));

const maildev = (release) =>
  read(release, 'app/index.html').replace(
    '<head>',
    `<head>${FORGET}<script>history.replaceState(null, '', '#/email/mail1')</script>`,
  );

const MANIFESTS = ['kettle', 'teapot', 'strainer', 'caddy'].map((name, at) => ({
  ...{ name, version: `${at + 1}.2.0`, license: 'MIT', keywords: ['tea', `${name}s`] },
  description: `Everything for the ${name}`,
  author: { name: 'Tea shop', email: 'shop@tea.example' },
  homepage: `https://tea.example/${name}`,
  bugs: { url: `https://tea.example/${name}/bugs` },
  repository: { type: 'git', url: `https://tea.example/${name}.git` },
  dist: { tarball: `https://tea.example/${name}.tgz`, fileCount: 7 + at, unpackedSize: 9000 },
  engines: { node: '>=18' },
  time: new Date(NOON),
}));

const staticFiles = (release) => readdirSync(join(PACKAGES, release, 'static'));

function verdaccio(release, { headers }) {
  const base = `http://${headers.host}/${release}/`;
  const options = {
    ...{ base, basename: `/${release}/`, url_prefix: `/${release}/`, uri: base, scope: '' },
    ...{ title: 'Tea packages', version: '5.0.0', primaryColor: '#4b5e40', language: 'en-US' },
    ...{ login: true, pkgManagers: ['npm', 'yarn', 'pnpm'] },
  };
  const files = [/^(manifest|runtime)\..*js$/, /^vendors\..*js$/, /^main\..*js$/].map(
    (pattern) => `${base}static/${staticFiles(release).find((file) => pattern.test(file))}`,
  );
  const sheet = staticFiles(release).find((file) => /^0\.style/.test(file));
  return page(
    'Packages',
    `${FORGET}<base href=${base}>${sheet ? `<link rel=stylesheet href=static/${sheet}>` : ''}
    <script>__VERDACCIO_BASENAME_UI_OPTIONS = ${json(options)}; VERDACCIO_API_URL = '${base}-/verdaccio/';
      VERDACCIO_VERSION = '5.0.0'; VERDACCIO_PRIMARY_COLOR = '#4b5e40'; VERDACCIO_SCOPE = VERDACCIO_LOGO = ''</script>
    <body class=body><div id=root></div>${scripts(...files)}`,
  );
}

export const CONSOLES = [
  ...routes(['bull-board-3', 'bull-board-5'], {
    'dist/queue/parcels': bullBoard,
    'dist/api/queues': { stats: REDIS, queues: QUEUES },
  }),
  ...routes(['maildev-1', 'maildev-2'], {
    'app/': maildev,
    'app/components/socket.io/socket.io.min.js': 'io = () => ({ on() {}, emit() {} })',
    'app/config': { version: '1.0.0', smtpPort: 1025, isOutgoingEnabled: true },
    'app/email': MAILS,
    'app/email/mail1': MAILS[1],
  }),
  ...routes(['verdaccio-0', 'verdaccio-3'], {
    '': verdaccio,
    '-/web/detail/kettle': verdaccio,
  }),
  ...routes(['verdaccio-0/-/verdaccio', 'verdaccio-3/-/verdaccio/data'], {
    packages: MANIFESTS,
    'package/readme/kettle': '<h1>Kettle</h1><p>Boils water.</p>',
    'sidebar/kettle': {
      latest: MANIFESTS[0],
      versions: { '1.2.0': MANIFESTS[0] },
      'dist-tags': { latest: '1.2.0' },
      time: { '1.2.0': MANIFESTS[0].time },
      _uplinks: {},
    },
  }),
];
