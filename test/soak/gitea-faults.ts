// Faults for recorded/close-an-issue.yaml, each with its cause and the line that it is at.
const [FORM, ISSUE] = [/^GET .*\/issues\/new$/, /^GET .*\/issues\/\d+$/];
const [CREATE, COMMENT] = [/^POST .*\/issues\/new$/, /^POST .*\/comments$/];
const adding = (html) => (page) => page.replace('</body>', `${html}</body>`);
const json = (body) => ({ status: 200, headers: { 'content-type': 'application/json' }, body });
const pressing = (selector, code) =>
  adding(`<script>addEventListener('click', (event) => {
    if (!event.target.closest('${selector}')) return;
    event.preventDefault(); event.stopPropagation(); ${code} }, true)</script>`);
const renamed = { on: FORM, page: (page) => page.replace('Create Issue', 'Create the Issue') };

export const FAULTS = {
  'a write fails': ['request', 11, { on: COMMENT, body: 'Mended', answer: { status: 500 } }],
  'a write is reset': ['request', 9, { on: CREATE, answer: 'reset' }],
  'a write is lost': [
    'effect',
    11,
    { on: COMMENT, body: 'Mended', answer: json('{"redirect":""}') },
  ],
  'a new record is lost': [
    'effect',
    9,
    { on: CREATE, answer: json('{"redirect":"/tester/shop/issues"}') },
  ],
  'the last write fails': ['request', 14, { on: COMMENT, body: 'close', answer: { status: 503 } }],
  'the last write is lost': [
    'effect',
    14,
    { on: COMMENT, body: 'close', answer: json('{"redirect":""}') },
  ],
  'a write is slow': ['late', 12, { on: COMMENT, body: 'Mended', waitMs: 9000 }],
  'a page is slow': ['slow', 6, { on: FORM, waitMs: 9000 }],
  'a page fails': ['request', 6, { on: FORM, answer: { status: 502, body: 'Bad Gateway' } }],
  'a handler throws': [
    'app-error',
    11,
    { on: ISSUE, page: pressing('#comment-button', 'null.save()') },
  ],
  'a button is dead': ['effect', 11, { on: ISSUE, page: pressing('#comment-button', '') }],
  'a control is renamed': ['selector', 9, renamed],
  'a control is renamed beside a harmless error': [
    'selector',
    9,
    {
      on: FORM,
      page: (page) =>
        adding('<script>track()</script><script>fetch("/ads")</script>')(renamed.page(page)),
    },
  ],
  'a value is changed': [
    'effect',
    11,
    { on: COMMENT, request: (body) => body.replace('Mended', 'Mangled') },
  ],
  'an element is missing': [
    'missing',
    14,
    { on: ISSUE, page: adding('<style>#status-button{display:none!important}</style>') },
  ],
  'an element is there twice': [
    'selector',
    9,
    { on: FORM, page: adding('<button>Create Issue</button>') },
  ],
  'an overlay': [
    'covered',
    7,
    {
      on: FORM,
      page: adding(
        '<div role="dialog" aria-label="Survey" style="position:fixed;inset:0;z-index:9999;background:#fff8">Survey</div>',
      ),
    },
  ],
  'a control is disabled': [
    'disabled',
    14,
    {
      on: ISSUE,
      page: adding(
        '<script>setInterval(() => (document.querySelector("#status-button").disabled = true))</script>',
      ),
    },
  ],
  'the session expires at a page': ['signed-out', 6, { on: FORM, signsOut: true }],
  'the session expires at a write': ['request', 11, { on: COMMENT, signsOut: true }],
  'a write hangs': ['no-answer', 11, { on: COMMENT, body: 'Mended', waitMs: 600_000 }],
  'the script fails to load': [
    'request',
    6,
    { on: /^GET .*\/js\/index\.js$/, answer: { status: 500 } },
  ],
  'a page is blank': ['missing', 7, { on: FORM, page: () => '<p>Back soon' }],
  'the session expires at the last write': [
    'request',
    14,
    { on: COMMENT, body: 'close', signsOut: true },
  ],
};
