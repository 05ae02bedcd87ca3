import { Dropzone } from 'dropzone';
import 'dropzone/dist/dropzone.css';

export function mount(root) {
  root.innerHTML = '<form class="dropzone"></form>';
  const zone = new Dropzone(root.firstChild, {
    url: '/upload',
    autoProcessQueue: false,
    addRemoveLinks: true,
    acceptedFiles: '.csv,.txt',
  });
  return () => zone.files.map(({ name, size, status }) => [name, size, status]);
}

export const interactions = {
  'choose two files, and remove the first': {
    async script({ upload, click }) {
      await upload('.dz-button', 'old.csv', 'a,b\n1,2\n');
      await upload({ css: '.dropzone', at: [0.8, 0.5] }, 'new.csv', 'a,b\n10,20\n');
      await click('.dz-remove');
    },
    expected: [['new.csv', 10, 'queued']],
  },
  'drop a good file and a refused one': {
    async script({ dropFile }) {
      await dropFile('.dropzone', 'notes.txt', 'Hello');
      await dropFile('.dropzone', 'data.json', '{}');
    },
    expected: [
      ['notes.txt', 5, 'queued'],
      ['data.json', 2, 'error'],
    ],
  },
};
