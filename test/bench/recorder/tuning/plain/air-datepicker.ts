import AirDatepicker from 'air-datepicker';
import 'air-datepicker/air-datepicker.css';
import english from 'air-datepicker/locale/en';

export function mount(root) {
  root.innerHTML = '<label>Stay <input size="30"></label>';
  const picker = new AirDatepicker(root.querySelector('input'), {
    locale: english.default ?? english,
    range: true,
    startDate: new Date(2024, 5, 1),
    multipleDatesSeparator: ' - ',
  });
  return () =>
    picker.selectedDates.filter(Boolean).map((date) => picker.formatDate(date, 'yyyy-MM-dd'));
}

const day = (text) => ({ css: '.-day-:not(.-other-month-)', text });

export const interactions = {
  'pick a range across two months': {
    async script({ click }) {
      await click('input');
      await click(day('20'));
      await click('[data-action=next]');
      await click(day('9'));
    },
    expected: ['2024-06-20', '2024-07-09'],
  },
  'go through the years and months': {
    async script({ click }) {
      await click('input');
      await click('.air-datepicker-nav--title');
      await click('.air-datepicker-nav--title');
      await click({ css: '.-year-', text: '2022' });
      await click({ css: '.-month-', text: 'Oct' });
      await click(day('10'));
      await click(day('14'));
    },
    expected: ['2022-10-10', '2022-10-14'],
  },
};
