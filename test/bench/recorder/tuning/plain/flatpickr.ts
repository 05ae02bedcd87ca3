import flatpickr from 'flatpickr';
import 'flatpickr/dist/flatpickr.css';

export function mount(root) {
  root.innerHTML = '<label>Delivery <input></label>';
  const picker = flatpickr(root.querySelector('input'), {
    enableTime: true,
    time_24hr: true,
    defaultDate: '2031-04-09 12:00',
  });
  return () => picker.formatDate(picker.selectedDates[0], 'Y-m-d H:i');
}

export const interactions = {
  'pick a day of the next month': {
    async script({ click }) {
      await click('.flatpickr-input');
      await click('.flatpickr-next-month');
      await click({ css: '.flatpickr-day', text: '15' });
    },
    expected: '2031-05-15 12:00',
  },
  'step the hour with an arrow that hover shows': {
    async script({ click, hover }) {
      await click('.flatpickr-input');
      await hover('.flatpickr-hour');
      await click('.flatpickr-time .arrowUp');
      await click('h1');
    },
    expected: '2031-04-09 13:00',
  },
};
