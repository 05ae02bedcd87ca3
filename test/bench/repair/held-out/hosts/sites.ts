// Templates and documentation sites.
import { scripts, styled } from '../../hosts/markup.ts';
import { page, read, routes } from './routes.ts';

/** The template takes its icon fonts from a CDN. */
const vali = (file) => [
  `docs/${file}.html`,
  (release) =>
    read(release, `docs/${file}.html`)
      .replace(/https:[^"]*font-awesome\/4\.7\.0/, '/font-awesome')
      .replace(/https:[^"]*bootstrap-icons@1\.10\.5/, '/bootstrap-icons'),
];

/** Each component is the release's own rendering of one of its examples. */
const govuk = (examples) => (release) => {
  const example = ([component, name = 'default']) =>
    JSON.parse(read(release, 'dist/govuk/components', component, 'fixtures.json')).fixtures.find(
      (fixture) => fixture.name === name,
    ).html;
  return page(
    'Apply',
    `${styled('dist/govuk/govuk-frontend.min.css')}
    <body class="govuk-template__body js-enabled govuk-frontend-supported">${example(['header'])}
    <div class=govuk-width-container>${example(['phase-banner'])}${example(['breadcrumbs'])}
    <main class=govuk-main-wrapper>${examples.map(example).join('')}</main></div>${example(['footer'])}
    <script type=module>import { initAll } from './dist/govuk/govuk-frontend.min.js'; initAll()</script>`,
  );
};

const GUIDE = `# Brewing guide

Read [the basics](#water) first, then [order a sample](ordering.md).

## Water

Use fresh water. See [hard water](water.md) if your kettle furs up.

### Temperature

| Tea | Degrees | Minutes |
| --- | --- | --- |
| [Sencha](sencha.md) | 70 | 1 |
| [Assam](assam.md) | 100 | 4 |

## Leaves

- Weigh three grams for each cup
- Keep the tin shut

### Storage

> Tea takes on smells.

## Serving

Warm the pot. Ask [the shop](contact.md) about cups.`;

const links = (indent, ...names) =>
  names.map((name) => `${indent}- [${name}](${name.toLowerCase()}.md)\n`).join('');

const docsify = (release) => {
  const [folder, theme] = release === 'docsify-3' ? ['lib', 'vue'] : ['dist', 'core'];
  return page(
    'Tea handbook',
    `${styled(`${folder}/themes/${theme}.css`)}<body><div id=app></div>
    <script>$docsify = { name: 'Tea handbook', loadSidebar: true, loadNavbar: true, subMaxLevel: 3,
      homepage: 'guide.md', repo: 'tea/handbook', search: { paths: ['/'], maxAge: 0 } }</script>
    ${scripts(`${folder}/docsify.min.js`, `${folder}/plugins/search.min.js`)}`,
  );
};

export const SITES = [
  ...routes(
    ['vali-2', 'vali-4'],
    Object.fromEntries(
      ['index', 'dashboard', 'form-samples', 'page-mailbox', 'form-components'].map(vali),
    ),
  ),
  ...routes(['govuk-5', 'govuk-6'], {
    apply: govuk([
      ['error-summary'],
      ['input', 'with hint text'],
      ['date-input', 'with error on day input'],
      ['radios', 'with a divider'],
      ['checkboxes', 'with hints on items'],
      ['select'],
      ['textarea', 'with hint'],
      ['file-upload'],
      ['button'],
    ]),
    review: govuk([
      ['cookie-banner'],
      ['summary-list', 'with actions'],
      ['tabs'],
      ['accordion', 'with all sections already open'],
      ['button', 'start'],
      ['pagination', 'with many pages'],
    ]),
  }),
  ...routes(['docsify-3', 'docsify-5'], {
    '': docsify,
    'guide.md': GUIDE,
    '_navbar.md': links('', 'Shop', 'Wholesale', 'Contact'),
    '_sidebar.md': `- Start\n  - [Brewing](/)\n${links('  ', 'Ordering', 'Delivery')}- Teas\n${links('  ', 'Sencha', 'Assam', 'Darjeeling', 'Oolong')}`,
  }),
];
