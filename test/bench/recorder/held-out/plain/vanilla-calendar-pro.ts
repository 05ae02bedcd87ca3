import { Calendar, time } from 'vanilla-calendar-pro';
import 'vanilla-calendar-pro/styles/index.css';

export function mount(root) {
  root.innerHTML = '<label>Arrival <input id="arrival" readonly></label>';
  const calendar = new Calendar('#arrival', {
    extensions: [time],
    inputMode: true,
    selectedYear: 2024,
    selectedMonth: 2,
    selectedTheme: 'light',
    selectionTimeMode: 24,
    selectedTime: '09:00',
    onChangeToInput({ context }) {
      context.inputElement.value = `${context.selectedDates[0] ?? ''} ${context.selectedTime}`;
    },
  });
  calendar.init();
  return () => root.querySelector('input').value;
}

export const interactions = {
  'go through the year and month views': {
    async script({ click }) {
      await click('#arrival');
      await click('[data-vc=year]');
      await click('[data-vc-years-year="2021"]');
      await click('[data-vc=month]');
      await click('[data-vc-months-month="9"]');
      await click('[data-vc-date="2021-10-14"] button');
    },
    expected: '2021-10-14 09:00',
  },
  'pick a day and drag the hour': {
    async script({ click, drag }) {
      const css = '[data-vc-time-range=hour] input';
      await click('#arrival');
      await click('[data-vc-date="2024-03-19"] button');
      await drag({ css, at: [0.4, 0.5] }, { css, at: [1, 0.5], by: [30, 0] });
    },
    expected: '2024-03-19 23:00',
  },
};
