import { Background, ReactFlow } from '@xyflow/react';
import '@xyflow/react/dist/style.css';
import { createRoot } from 'react-dom/client';

export async function mount(root) {
  root.style.height = '480px';
  const node = (id, x, y) => ({ id, position: { x, y }, data: { label: id } });
  const flow = await new Promise((resolve) =>
    createRoot(root).render(
      <ReactFlow
        defaultNodes={[node('Build', 100, 40), node('Test', 100, 180), node('Deploy', 400, 320)]}
        defaultEdges={[{ id: 'first', source: 'Build', target: 'Test' }]}
        snapToGrid
        snapGrid={[20, 20]}
        onInit={resolve}
      >
        <Background />
      </ReactFlow>,
    ),
  );
  return () => ({
    nodes: flow.getNodes().map(({ id, position }) => `${id} ${position.x},${position.y}`),
    edges: flow.getEdges().map(({ source, target }) => `${source} to ${target}`),
  });
}

const box = (id) => `.react-flow__node[data-id=${id}]`;

export const interactions = {
  'connect two nodes': {
    script: ({ drag }) => drag(`${box('Test')} .source`, `${box('Deploy')} .target`),
    expected: {
      nodes: ['Build 100,40', 'Test 100,180', 'Deploy 400,320'],
      edges: ['Build to Test', 'Test to Deploy'],
    },
  },
  'move a node, and delete another': {
    async script({ click, drag, press }) {
      await drag(box('Deploy'), { css: box('Deploy'), by: [108, -150] });
      await click(box('Build'));
      await press('Backspace');
    },
    expected: { nodes: ['Test 100,180', 'Deploy 500,180'], edges: [] },
  },
};
