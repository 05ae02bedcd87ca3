import TomSelect from 'tom-select';
import 'tom-select/dist/css/tom-select.css';

export function mount(root) {
  root.innerHTML = '<label for="skills">Skills</label><select id="skills" multiple></select>';
  const skills = ['Go', 'Java', 'JavaScript', 'Kotlin', 'Python', 'Ruby', 'Rust'];
  const select = new TomSelect('#skills', {
    options: skills.map((text) => ({ text, value: text })),
    items: ['Go', 'Ruby'],
    create: true,
    plugins: ['remove_button'],
  });
  return () => select.items;
}

export const interactions = {
  'search, pick, and remove a tag': {
    async script({ click, type, sees }) {
      await click('.ts-control');
      await type('jav');
      await sees({ css: '.create strong', text: 'jav' });
      await click({ css: '.option', text: 'JavaScript' });
      await click('.item[data-value=Go] .remove');
    },
    expected: ['Ruby', 'JavaScript'],
  },
  'create a tag': {
    async script({ click, type, press, sees }) {
      await click('.ts-control');
      await type('Elixir');
      await sees({ css: '.create strong', text: 'Elixir' });
      await press('Enter', 'Escape');
    },
    expected: ['Go', 'Ruby', 'Elixir'],
  },
};
