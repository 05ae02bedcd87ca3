import { createRoot } from 'react-dom/client';
import Select from 'react-select';

export function mount(root) {
  const options = ['Chocolate', 'Strawberry', 'Vanilla', 'Mango'].map((label) => ({
    label,
    value: label,
  }));
  let values = ['Mango'];
  createRoot(root).render(
    <Select
      isMulti
      options={options}
      defaultValue={[options[3]]}
      onChange={(chosen) => (values = chosen.map(({ value }) => value))}
    />,
  );
  return () => values;
}

export const interactions = {
  'add one, and remove one': {
    async script({ click }) {
      await click('[class$=-control]');
      await click({ text: 'Vanilla' });
      await click('[aria-label="Remove Mango"]');
    },
    expected: ['Vanilla'],
  },
  'Backspace, search and Tab': {
    async script({ click, type, press }) {
      await click('[class$=-control]');
      await press('Backspace');
      await type('straw');
      await press('Tab');
    },
    expected: ['Strawberry'],
  },
};
