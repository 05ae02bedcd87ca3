const pair = (name, [old, next], path, ready) => ({
  name,
  old: `${old}/${path}`,
  next: `${next}/${path}`,
  ready,
});

const VALI = ['vali-2', 'vali-4'];
const VERDACCIO = ['verdaccio-0', 'verdaccio-3'];

// `old` and `next` are paths under this folder's node_modules. Every third page gets test ids.
export const HELD_OUT_PAGES = [
  {
    name: 'vali-dashboard',
    old: 'vali-2/docs/index.html',
    next: 'vali-4/docs/dashboard.html',
    ready: '.pace-done, .bi',
  },
  pair('vali-form', VALI, 'docs/form-samples.html', '.pace-done, .bi'),
  pair('vali-mailbox', VALI, 'docs/page-mailbox.html', '.pace-done, .bi'),
  pair('vali-controls', VALI, 'docs/form-components.html', '.pace-done, .bi'),
  pair('govuk-form', ['govuk-5', 'govuk-6'], 'apply', 'textarea'),
  pair('govuk-review', ['govuk-5', 'govuk-6'], 'review', '[role=tab]'),
  pair('docsify', ['docsify-3', 'docsify-5'], '', '.app-sub-sidebar'),
  pair('mochawesome', ['mochawesome-2', 'mochawesome-6'], 'report', 'h4'),
  pair('jasmine-specs', ['jasmine-2', 'jasmine-6'], 'specs?random=false', '.jasmine-summary li'),
  pair(
    'jasmine-failures',
    ['jasmine-2', 'jasmine-6'],
    'failures?random=false',
    '.jasmine-result-message',
  ),
  pair('cucumber', ['cucumber-13', 'cucumber-21'], 'features', 'h2'),
  pair('altair', ['altair-2', 'altair-5'], 'queries', '.CodeMirror-line, .cm-line'),
  pair('toast-editor', ['toast-editor-2', 'toast-editor-3'], 'notes', 'h1'),
  pair('dmn-table', ['dmn-7', 'dmn-17'], 'postage', 'td'),
  pair('node-red', ['node-red-1', 'node-red-4'], 'public/', '.red-ui-flow-node-label'),
  pair('bull-board', ['bull-board-3', 'bull-board-5'], 'dist/queue/parcels?status=failed', 'h4'),
  pair('maildev', ['maildev-1', 'maildev-2'], 'app/', '.email-toolbar'),
  pair('verdaccio-list', VERDACCIO, '', 'a[href$=caddy]'),
  pair('verdaccio-package', VERDACCIO, '-/web/detail/kettle', '.markdown-body h1'),
].map((page, at) => ({ ...page, testIds: at % 3 === 0, half: 'held-out', roundShare: 0.5 }));
