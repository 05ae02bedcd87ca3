import Sortable from 'sortablejs';

export function mount(root) {
  const item = (name) =>
    `<li data-id="${name}" style="padding: 14px; border: 1px solid">${name}</li>`;
  root.innerHTML = `<ul>${['Wash', 'Chop', 'Boil', 'Serve'].map(item).join('')}</ul>`;
  const list = Sortable.create(root.firstChild, { animation: 150 });
  return () => list.toArray();
}

export const interactions = {
  'move an item to the end': {
    script: ({ drag }) => drag({ text: 'Boil' }, { text: 'Serve', at: [0.5, 0.8] }),
    expected: ['Wash', 'Chop', 'Serve', 'Boil'],
  },
};
