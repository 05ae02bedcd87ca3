import { create } from 'filepond';
import 'filepond/dist/filepond.min.css';

export function mount(root) {
  root.innerHTML = '<input type="file" name="attachments" multiple>';
  const pond = create(root.firstChild, { itemInsertLocation: 'after' });
  return () =>
    Promise.all(pond.getFiles().map(async ({ file }) => [file.name, await file.text?.()]));
}

const browse = '.filepond--label-action';

export const interactions = {
  'browse for a file': {
    script: ({ upload }) => upload(browse, 'prices.csv', 'item,price\ntea,3\n'),
    expected: [['prices.csv', 'item,price\ntea,3\n']],
  },
  'drop a file': {
    script: ({ dropFile }) => dropFile('.filepond--drop-label', 'minutes.txt', 'All agreed.'),
    expected: [['minutes.txt', 'All agreed.']],
  },
  'add two files and remove the first': {
    async script({ upload, sees, click }) {
      await upload(browse, 'draft.txt', 'First try');
      await upload(browse, 'final.txt', 'Second try');
      await sees({ css: '.filepond--file-info-main', text: 'final.txt' });
      await click('.filepond--action-remove-item');
    },
    expected: [['final.txt', 'Second try']],
  },
};
