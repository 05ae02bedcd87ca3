import Uppy from '@uppy/core';
import '@uppy/core/css/style.min.css';
import Dashboard from '@uppy/dashboard';
import '@uppy/dashboard/css/style.min.css';

export function mount(root) {
  const uppy = new Uppy().use(Dashboard, {
    target: root,
    inline: true,
    height: 420,
    metaFields: [{ id: 'caption', name: 'Caption' }],
  });
  return () => uppy.getFiles().map(({ name, size, meta }) => [name, size, meta.caption ?? null]);
}

export const interactions = {
  'browse for a file and caption it': {
    async script({ upload, click, type }) {
      await upload('.uppy-Dashboard-browse', 'minutes.txt', 'All agreed.');
      await click('.uppy-Dashboard-Item-action--edit');
      await click('.uppy-Dashboard-FileCard-input');
      await type('March meeting');
      await click({ css: 'button', text: 'Save changes' });
    },
    expected: [['minutes.txt', 11, 'March meeting']],
  },
  'drop two files and remove the first': {
    async script({ dropFile, click }) {
      await dropFile('.uppy-Dashboard-inner', 'draft.txt', 'Draft');
      await dropFile('.uppy-Dashboard-inner', 'final.txt', 'Final text');
      await click('.uppy-Dashboard-Item-action--remove');
    },
    expected: [['final.txt', 10, null]],
  },
};
