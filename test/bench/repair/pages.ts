// Pages are split by app, and Start Bootstrap's themes count as one, since they share markup.
// `old` and `next` are paths under apps/node_modules. Seeded edits are made to `next`.
export const PAGES = [
  ...[
    {
      name: 'admin-lte-dashboard',
      old: 'admin-lte-2/index2.html',
      next: 'admin-lte-3/index2.html',
    },
    {
      name: 'admin-lte-form',
      old: 'admin-lte-2/pages/forms/general.html',
      next: 'admin-lte-3/pages/forms/general.html',
      testIds: true,
    },
    {
      name: 'admin-lte-mailbox',
      old: 'admin-lte-2/pages/mailbox/mailbox.html',
      next: 'admin-lte-3/pages/mailbox/mailbox.html',
    },
    {
      name: 'admin-lte-register',
      old: 'admin-lte-2/pages/examples/register.html',
      next: 'admin-lte-3/pages/examples/register.html',
      testIds: true,
    },
    {
      name: 'jsoneditor',
      old: 'jsoneditor-5/editor',
      next: 'jsoneditor-10/editor',
      ready: '.jsoneditor-value',
    },
    { name: 'gentelella-projects', next: 'gentelella-1/production/projects.html', testIds: true },
    { name: 'gentelella-form', next: 'gentelella-1/production/form_validation.html' },
  ].map((page) => ({ ...page, half: 'tuning' })),
  ...[
    {
      name: 'sb-admin-2-dashboard',
      old: 'sb-admin-two-3/pages/index.html',
      next: 'sb-admin-two-4/index.html',
    },
    {
      name: 'sb-admin-2-login',
      old: 'sb-admin-two-3/pages/login.html',
      next: 'sb-admin-two-4/login.html',
      testIds: true,
    },
    { name: 'sb-admin-2-buttons', next: 'sb-admin-two-4/buttons.html', testIds: true },
    {
      name: 'sb-admin-tables',
      old: 'sb-admin-4/tables.html',
      next: 'sb-admin-5/tables.html',
      ready: '.pagination',
      testIds: true,
    },
    {
      name: 'sb-admin-register',
      old: 'sb-admin-4/register.html',
      next: 'sb-admin-5/register.html',
    },
    { name: 'agency', old: 'agency-5/index.html', next: 'agency-7/dist/index.html' },
    {
      name: 'swagger-ui',
      old: 'swagger-ui-3/docs',
      next: 'swagger-ui-5/docs',
      ready: '.responses-table',
    },
  ].map((page) => ({ ...page, half: 'held-out' })),
];

export const HALVES = ['tuning', 'held-out'];
