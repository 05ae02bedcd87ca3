import { createApp, h, ref } from 'vue';
import Multiselect from 'vue-multiselect';
import 'vue-multiselect/dist/vue-multiselect.css';

export function mount(root) {
  const chosen = ref(['Go', 'Ruby']);
  createApp(() =>
    h(Multiselect, {
      options: ['Elixir', 'Go', 'Java', 'Python', 'Ruby', 'Rust'],
      multiple: true,
      taggable: true,
      modelValue: chosen.value,
      'onUpdate:modelValue': (value) => (chosen.value = value),
      onTag: (tag) => (chosen.value = [...chosen.value, tag]),
    }),
  ).mount(root);
  return () => [...chosen.value];
}

export const interactions = {
  'remove a tag and pick another': {
    async script({ click }) {
      await click('.multiselect__tag-icon');
      await click('.multiselect__select');
      await click({ css: '.multiselect__option', text: 'Python' });
    },
    expected: ['Ruby', 'Python'],
  },
  'erase a tag and type a new one': {
    async script({ click, type, press }) {
      await click('.multiselect__tags');
      await press('Backspace');
      await type('Kotlin');
      await press('Enter');
    },
    expected: ['Go', 'Kotlin'],
  },
};
