import { createApp, h, ref } from 'vue';
import FileUpload from 'vue-upload-component';

export function mount(root) {
  const files = ref([]);
  createApp(() => [
    h(
      FileUpload,
      {
        multiple: true,
        drop: true,
        style: 'padding: 60px 120px; border: 2px dashed',
        modelValue: files.value,
        'onUpdate:modelValue': (value) => (files.value = value),
      },
      () => 'Drop files here or choose them',
    ),
    h(
      'ul',
      files.value.map(({ name }) => h('li', name)),
    ),
  ]).mount(root);
  return () => files.value.map(({ name, size }) => [name, size]);
}

export const interactions = {
  'choose two files in turn': {
    async script({ upload }) {
      await upload('.file-uploads', 'north.csv', 'a,b\n1,2');
      await upload('.file-uploads', 'south.csv', 'a,b\n30,40');
    },
    expected: [
      ['north.csv', 7],
      ['south.csv', 9],
    ],
  },
  'drop a file': {
    script: ({ dropFile }) => dropFile('.file-uploads', 'receipt.txt', 'Paid'),
    expected: [['receipt.txt', 4]],
  },
};
