import { useState } from 'react';
import { DayPicker } from 'react-day-picker';
import 'react-day-picker/style.css';
import { createRoot } from 'react-dom/client';

export function mount(root) {
  let stay;
  function App() {
    const [range, setRange] = useState();
    stay = range;
    return (
      <DayPicker
        mode="range"
        defaultMonth={new Date(2024, 2)}
        selected={range}
        onSelect={setRange}
      />
    );
  }
  createRoot(root).render(<App />);
  return () => [stay?.from, stay?.to].map((date) => date?.toDateString() ?? null);
}

const day = (text) => ({ css: '.rdp-day_button', text });

export const interactions = {
  'pick a range over two months': {
    async script({ click }) {
      await click(day('26'));
      await click('.rdp-button_next');
      await click(day('9'));
    },
    expected: ['Tue Mar 26 2024', 'Tue Apr 09 2024'],
  },
  'extend a range with the keys': {
    async script({ click, press }) {
      await click(day('12'));
      await press('ArrowDown', 'ArrowRight', 'ArrowRight', 'Enter');
    },
    expected: ['Tue Mar 12 2024', 'Thu Mar 21 2024'],
  },
};
