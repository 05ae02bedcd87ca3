import { useState } from 'react';
import DatePicker from 'react-datepicker';
import 'react-datepicker/dist/react-datepicker.css';
import { createRoot } from 'react-dom/client';

const partsOf = (date) =>
  date && [
    date.getFullYear(),
    date.getMonth() + 1,
    date.getDate(),
    date.getHours(),
    date.getMinutes(),
  ];

export function mount(root) {
  const initial = new Date(2024, 2, 12, 9, 0);
  let chosen = initial;
  function Appointment() {
    const [date, setDate] = useState(initial);
    return (
      <DatePicker
        showTimeSelect
        dateFormat="MM/dd/yyyy HH:mm"
        timeFormat="HH:mm"
        popperPlacement="bottom-start"
        placeholderText="Appointment"
        selected={date}
        onChange={(next) => setDate((chosen = next))}
      />
    );
  }
  createRoot(root).render(<Appointment />);
  return () => partsOf(chosen);
}

export const interactions = {
  'pick a day of next month, and a time': {
    async script({ click, wheel }) {
      const time = { css: '.react-datepicker__time-list-item', text: '14:30' };
      await click('input');
      await click('.react-datepicker__navigation--next');
      await click('.react-datepicker__day--018');
      await wheel('.react-datepicker__time-list', 100, { until: time });
      await click(time);
    },
    expected: [2024, 4, 18, 14, 30],
  },
  'type over the date': {
    async script({ click, type, press }) {
      await click('input');
      await press('ControlOrMeta+a');
      await type('11/05/2025 16:00');
      await press('Enter');
    },
    expected: [2025, 11, 5, 16, 0],
  },
};
