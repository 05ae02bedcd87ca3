import { createRoot } from 'react-dom/client';
import { useDropzone } from 'react-dropzone';

export function mount(root) {
  const received = [];
  async function onDrop(files) {
    for (const file of files) received.push([file.name, await file.text()]);
  }
  function Zone() {
    const { getRootProps, getInputProps } = useDropzone({ onDrop });
    return (
      <div {...getRootProps()} style={{ padding: 60, border: '2px dashed' }}>
        <input {...getInputProps()} />
        <p>Drop files here, or click to select files</p>
      </div>
    );
  }
  createRoot(root).render(<Zone />);
  return () => received;
}

export const interactions = {
  'choose a file': {
    script: ({ upload }) => upload('p', 'chosen.txt', 'Sencha'),
    expected: [['chosen.txt', 'Sencha']],
  },
  'drop a file': {
    script: ({ dropFile }) => dropFile('p', 'dropped.txt', 'Assam'),
    expected: [['dropped.txt', 'Assam']],
  },
};
