// Forms, their builders and pickers.
import { bootstrap, FONT_AWESOME, JQUERY, JQUERY_UI, json, scripts, styled } from './markup.ts';

const FEEDBACK = {
  title: 'Your last order',
  elements: [
    { type: 'text', name: 'order', title: 'Order number', isRequired: true },
    {
      type: 'rating',
      name: 'taste',
      title: 'How did the tea taste?',
      minRateDescription: 'Poor',
      maxRateDescription: 'Superb',
    },
    {
      type: 'radiogroup',
      name: 'again',
      title: 'Would you order again?',
      choices: ['Yes', 'No', 'Not sure'],
    },
    {
      type: 'checkbox',
      name: 'kinds',
      title: 'Which kinds do you drink?',
      choices: ['Green', 'Black', 'Oolong'],
      hasOther: true,
    },
    {
      type: 'dropdown',
      name: 'source',
      title: 'Where did you hear of us?',
      choices: ['A friend', 'A search'],
    },
    { type: 'boolean', name: 'news', title: 'May we send you news?' },
    { type: 'comment', name: 'more', title: 'Anything else?' },
  ],
};

const WHOLESALE = {
  title: 'Wholesale account',
  showProgressBar: 'top',
  pages: [
    {
      elements: [
        {
          type: 'multipletext',
          name: 'firm',
          title: 'Your business',
          items: [{ name: 'Name' }, { name: 'City' }],
        },
        {
          type: 'matrix',
          name: 'needs',
          title: 'What matters to you?',
          columns: ['Little', 'Somewhat', 'Greatly'],
          rows: ['Price', 'Freshness'],
        },
        {
          type: 'matrixdynamic',
          name: 'lines',
          title: 'Monthly order',
          rowCount: 2,
          cellType: 'text',
          columns: [{ name: 'Tea' }, { name: 'Kilos' }],
        },
        {
          type: 'paneldynamic',
          name: 'sites',
          title: 'Delivery sites',
          panelCount: 1,
          templateElements: [{ type: 'text', name: 'Postcode' }],
        },
        { type: 'file', name: 'licence', title: 'Trading licence' },
      ],
    },
    { elements: [{ type: 'comment', name: 'Notes' }] },
  ],
};

const survey = (
  css,
  model,
) => `${JQUERY}${styled(css)}<div id=form></div>${scripts('survey.jquery.min.js')}
  <script>$(form).Survey({ model: new Survey.Model(${json(model)}) })</script>`;

const field = (type, label, more = {}) => ({
  type,
  label,
  key: label.toLowerCase().replaceAll(' ', ''),
  input: true,
  ...more,
});
const choices = (...labels) => labels.map((label) => ({ label, value: label.toLowerCase() }));

const CHECKOUT = [
  field('textfield', 'Full name', { validate: { required: true } }),
  field('email', 'Email', { placeholder: 'For the receipt' }),
  field('phoneNumber', 'Phone'),
  field('select', 'Country', { data: { values: choices('France', 'Ireland') } }),
  field('radio', 'Delivery', { values: choices('Post', 'Courier') }),
  field('selectboxes', 'Extras', { values: choices('Card', 'Samples') }),
  field('day', 'Deliver on', { fields: { day: {}, month: {}, year: {} } }),
  field('datagrid', 'Lines', {
    components: [field('textfield', 'Tea'), field('number', 'Grams')],
    defaultValue: [
      { tea: 'Sencha', grams: 100 },
      { tea: 'Assam', grams: 250 },
    ],
  }),
  field('textarea', 'Note'),
  field('checkbox', 'I accept the terms'),
  field('button', 'Place order', { action: 'submit' }),
];

const formio = (major, method, components) => `${JQUERY}${bootstrap(major)}${FONT_AWESOME}
  ${styled('dist/formio.full.min.css')}<div class=container><div id=form></div></div>${scripts('dist/formio.full.min.js')}
  <script>Formio.${method}(form, ${json({ display: 'form', components })}, {})</script>`;

const SIGN_UP = [
  { type: 'header', subtype: 'h2', label: 'Tasting sign-up' },
  { type: 'text', label: 'Guest', name: 'guest', required: true },
  { type: 'select', label: 'Sitting', name: 'sitting', values: choices('Morning', 'Evening') },
];

const PICKER_OPTIONS = `inline: true, timepicker: true, startDate: new Date(2024, 2, 15, 10, 30)`;

const dateRange = (
  base = '',
) => `${JQUERY}${base}${styled('daterangepicker.css')}<input id=period size=40>
    ${scripts('/moment-2/moment.js', 'daterangepicker.js')}
    <script>$(period).daterangepicker({ startDate: '03/05/2024', endDate: '03/21/2024', timePicker: true,
      showDropdowns: true, minYear: 2020, maxYear: 2026, alwaysShowCalendars: true,
      ranges: { 'First quarter': ['01/01/2024', '03/31/2024'], 'Spring harvest': ['04/01/2024', '05/15/2024'] },
    }).data('daterangepicker').show()</script>`;

const COOKIE_KINDS = [
  ['necessary', 'Necessary cookies', 'They keep your basket.'],
  ['analytics', 'Analytics cookies', 'They count visits.'],
  ['marketing', 'Marketing cookies', 'They choose offers.'],
];
const COOKIE_INTRO = {
  title: 'How we use cookies',
  description: 'Read our <a href="#policy">cookie policy</a>.',
};
const CONSENT_2 = {
  settings_modal: {
    title: 'Cookie preferences',
    save_settings_btn: 'Save choices',
    accept_all_btn: 'Accept all',
    reject_all_btn: 'Reject all',
    close_btn_label: 'Close',
    blocks: [
      COOKIE_INTRO,
      ...COOKIE_KINDS.map(([value, title, description], at) => ({
        title,
        description,
        toggle: { value, enabled: at === 0, readonly: at === 0 },
      })),
    ],
  },
};
const CONSENT_3 = {
  preferencesModal: {
    title: 'Cookie preferences',
    savePreferencesBtn: 'Save choices',
    acceptAllBtn: 'Accept all',
    acceptNecessaryBtn: 'Reject all',
    closeIconLabel: 'Close',
    sections: [
      COOKIE_INTRO,
      ...COOKIE_KINDS.map(([linkedCategory, title, description]) => ({
        title,
        description,
        linkedCategory,
      })),
    ],
  },
};

export const FORM_PAGES = {
  'feedback-0': survey('survey.min.css', FEEDBACK),
  'feedback-12': survey('defaultV2.min.css', FEEDBACK),
  'wholesale-0': survey('survey.min.css', WHOLESALE),
  'wholesale-12': survey('defaultV2.min.css', WHOLESALE),
  'checkout-3': formio(3, 'createForm', CHECKOUT),
  'checkout-4': formio(4, 'createForm', CHECKOUT),
  'designer-3': formio(3, 'builder', CHECKOUT.slice(0, 5)),
  'designer-4': formio(4, 'builder', CHECKOUT.slice(0, 5)),
  'form-builder': `${JQUERY_UI}${bootstrap(3)}<div id=form class=container></div>
    ${scripts('dist/form-builder.min.js')}
    <script>$(form).formBuilder({ formData: ${json(json(SIGN_UP))} })</script>`,
  'date-picker-2': `${JQUERY}${styled('dist/css/datepicker.min.css')}<input id=day>
    ${scripts('dist/js/datepicker.min.js', 'dist/js/i18n/datepicker.en.js')}
    <script>$(day).datepicker({ ${PICKER_OPTIONS}, language: 'en', todayButton: true, clearButton: true })</script>`,
  'date-picker-3': `${styled('air-datepicker.css')}<input id=day><script>const exports = {}</script>
    ${scripts('locale/en.js')}<script>const locale = exports.default</script>${scripts('air-datepicker.js')}
    <script>new exports.AirDatepicker(day, { ${PICKER_OPTIONS}, locale, buttons: ['today', 'clear'] })</script>`,
  'date-range-2': dateRange(bootstrap(3)),
  'date-range-3': dateRange(),
  'consent-2': `${styled('dist/cookieconsent.css')}<body>${scripts('dist/cookieconsent.js')}
    <script>const consent = initCookieConsent();
      consent.run({ current_lang: 'en', autorun: false, hide_from_bots: false,
        languages: { en: { consent_modal: {}, ...${json(CONSENT_2)} } } });
      consent.showSettings(0)</script>`,
  'consent-3': `${styled('dist/cookieconsent.css')}<body>${scripts('dist/cookieconsent.umd.js')}
    <script>CookieConsent.run({ autoShow: false, hideFromBots: false,
      categories: { necessary: { enabled: true, readOnly: true }, analytics: {}, marketing: {} },
      language: { default: 'en', translations: { en: { consentModal: {}, ...${json(CONSENT_3)} } } },
    }).then(CookieConsent.showPreferences)</script>`,
};
