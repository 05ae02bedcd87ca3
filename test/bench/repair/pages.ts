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
  ].map((page) => ({ ...page, half: 'tuning' })),
  ...[
    {
      name: 'material-dashboard',
      old: 'material-1/examples/dashboard.html',
      next: 'material-2/examples/dashboard.html',
    },
    {
      name: 'material-profile',
      old: 'material-1/examples/user.html',
      next: 'material-2/examples/user.html',
      testIds: true,
    },
    {
      name: 'jodit',
      old: 'jodit-3/jodit-3',
      next: 'jodit-4/jodit-4',
      ready: '.jodit-toolbar-button',
    },
    {
      name: 'suneditor',
      old: 'suneditor-2/suneditor-2',
      next: 'suneditor-3/suneditor-3',
      ready: '.se-btn',
      testIds: true,
    },
    {
      name: 'tinymce',
      old: 'tinymce-4/tinymce',
      next: 'tinymce-6/tinymce',
      ready: '.mce-path-item, .tox-statusbar__path-item',
    },
    {
      name: 'graphiql',
      old: 'graphiql-1/graphiql',
      next: 'graphiql-3/graphiql',
      ready: '.CodeMirror-foldgutter-open',
    },
    { name: 'redoc', old: 'redoc-1/redoc-1', next: 'redoc-2/redoc-2', ready: 'h2' },
    {
      name: 'fullcalendar',
      old: 'fullcalendar-3/calendar-3',
      next: 'fullcalendar-5/calendar-5',
      ready: '.fc-event',
    },
    {
      name: 'schema-form',
      old: 'schema-form-1/schema-form',
      next: 'schema-form-2/schema-form',
      ready: 'select',
      testIds: true,
    },
    {
      name: 'qunit',
      old: 'qunit-2/runner',
      next: 'qunit-3/runner',
      ready: '#qunit-banner.qunit-fail',
    },
    {
      name: 'material-tables',
      old: 'material-1/examples/table.html',
      next: 'material-2/examples/tables.html',
    },
    { name: 'tabler-dashboard', next: 'tabler-0/dist/index.html', testIds: true },
    { name: 'tabler-profile', next: 'tabler-0/dist/profile.html' },
    { name: 'tabler-store', next: 'tabler-0/dist/store.html', testIds: true },
  ].map((page) => ({ ...page, half: 'held-out' })),
];

export const HALVES = ['tuning', 'held-out'];
