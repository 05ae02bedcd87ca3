import dragula from 'dragula';
import 'dragula/dist/dragula.css';

const LANES = { Open: ['Design', 'Build', 'Test'], Doing: ['Plan', 'Hire'], Done: [] };

export function mount(root) {
  const card = (name) => `<div class="card">${name}</div>`;
  const lane = ([title, cards]) =>
    `<section><h3>${title}</h3><div class="lane">${cards.map(card).join('')}</div></section>`;
  root.innerHTML = `<style>
    .lane { width: 220px; height: 260px; padding: 8px; background: #eee }
    .card { margin-bottom: 8px; padding: 14px; background: #cde }
  </style><div style="display: flex; gap: 20px">${Object.entries(LANES).map(lane).join('')}</div>`;
  const { containers } = dragula([...root.querySelectorAll('.lane')]);
  return () => containers.map(({ children }) => [...children].map((child) => child.textContent));
}

const card = (text) => ({ css: '.card', text });

export const interactions = {
  'drop a card between two others': {
    script: ({ drag }) => drag(card('Build'), { ...card('Hire'), at: [0.5, 0.2] }),
    expected: [['Design', 'Test'], ['Plan', 'Build', 'Hire'], []],
  },
  'fill the empty lane and reorder': {
    async script({ drag }) {
      await drag(card('Plan'), { css: '.lane', nth: 2 });
      await drag(card('Test'), { ...card('Design'), at: [0.5, 0.2] });
    },
    expected: [['Test', 'Design', 'Build'], ['Hire'], ['Plan']],
  },
};
