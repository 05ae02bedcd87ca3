import Choices from 'choices.js';
import 'choices.js/public/assets/styles/choices.css';

const CITIES =
  'Amsterdam Athens Berlin Bern Brussels Budapest Dublin Helsinki Lisbon London Madrid Oslo Paris Prague Riga Rome Sofia Vienna Warsaw Zagreb'.split(
    ' ',
  );

export function mount(root) {
  root.innerHTML = '<label for="city">City</label><select id="city"></select>';
  const choices = new Choices('#city', {
    choices: CITIES.map((city) => ({ value: city, label: city, selected: city === 'Athens' })),
  });
  return () => choices.getValue(true);
}

export const interactions = {
  'search and pick with the keys': {
    async script({ click, type, press }) {
      await click('.choices__inner');
      await type('lisb');
      await press('Enter');
    },
    expected: 'Lisbon',
  },
  'scroll to a far option': {
    async script({ click, wheel }) {
      const warsaw = { css: '.choices__item--choice', text: 'Warsaw' };
      await click('.choices__inner');
      await wheel('.choices__list--dropdown [role=listbox]', 300, { until: warsaw });
      await click(warsaw);
    },
    expected: 'Warsaw',
  },
};
