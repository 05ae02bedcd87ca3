import Multiselect from '@vueform/multiselect';
import '@vueform/multiselect/themes/default.css';
import { createApp, h, ref } from 'vue';

export function mount(root) {
  const options = `Argentina Australia Austria Belgium Brazil Canada Chile Denmark Egypt Finland
    France Germany Iceland India Ireland Japan Kenya Mexico Norway Poland Spain Sweden`.split(
    /\s+/,
  );
  const country = ref('Australia');
  const render = () =>
    h(Multiselect, {
      options,
      searchable: true,
      placeholder: 'Country',
      modelValue: country.value,
      'onUpdate:modelValue': (value) => (country.value = value),
    });
  createApp({ render }).mount(root);
  return () => ({ country: country.value });
}

export const interactions = {
  'scroll to an option': {
    async script({ click, wheel }) {
      const option = { css: '.multiselect-option', text: 'Mexico' };
      await click('.multiselect');
      await wheel('.multiselect-dropdown', 120, { until: option });
      await click(option);
    },
    expected: { country: 'Mexico' },
  },
  'clear, search and pick with the keys': {
    async script({ click, type, press }) {
      await click('.multiselect-clear');
      await click('.multiselect');
      await type('land');
      await press('ArrowDown', 'Enter');
    },
    expected: { country: 'Iceland' },
  },
};
