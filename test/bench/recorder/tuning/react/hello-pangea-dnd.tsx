import { DragDropContext, Draggable, Droppable } from '@hello-pangea/dnd';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

export function mount(root) {
  const board = { Open: ['Plan', 'Build', 'Ship'], Done: ['Sketch'] };
  const card = (name, index) => (
    <Draggable key={name} draggableId={name} index={index}>
      {({ innerRef, draggableProps, dragHandleProps }) => (
        <div
          ref={innerRef}
          {...draggableProps}
          {...dragHandleProps}
          style={{ padding: 16, border: '1px solid', ...draggableProps.style }}
        >
          {name}
        </div>
      )}
    </Draggable>
  );
  function Board() {
    const [, redraw] = useState();
    function move({ source, destination }) {
      if (!destination) return;
      const moved = board[source.droppableId].splice(source.index, 1);
      board[destination.droppableId].splice(destination.index, 0, ...moved);
      redraw({});
    }
    return (
      <DragDropContext onDragEnd={move}>
        {Object.entries(board).map(([title, cards]) => (
          <Droppable key={title} droppableId={title}>
            {({ innerRef, droppableProps, placeholder }) => (
              <section
                ref={innerRef}
                {...droppableProps}
                style={{ width: 250, height: 350, background: '#eee' }}
              >
                {cards.map(card)}
                {placeholder}
              </section>
            )}
          </Droppable>
        ))}
      </DragDropContext>
    );
  }
  root.style.cssText = 'display: flex; gap: 24px';
  createRoot(root).render(<Board />);
  return () => board;
}

export const interactions = {
  'drag a card to another column': {
    async script({ drag, sees }) {
      await drag({ text: 'Build' }, { css: 'section', nth: 1, at: [0.5, 0.6] });
      await sees({ css: 'section:last-of-type > *', text: 'Build' });
    },
    expected: { Open: ['Plan', 'Ship'], Done: ['Sketch', 'Build'] },
  },
  'move a card with keys': {
    async script({ click, press }) {
      await click('h1');
      for (const key of ['Tab', 'Space', 'ArrowDown', 'Space']) await press(key);
    },
    expected: { Open: ['Build', 'Plan', 'Ship'], Done: ['Sketch'] },
  },
};
