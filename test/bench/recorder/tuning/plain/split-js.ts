import Split from 'split.js';

/** Sizes are whole percents. */
export function mount(root) {
  root.style.cssText = 'display: flex; height: 300px';
  root.innerHTML = '<div>Files</div><div>Preview</div>';
  const split = Split([...root.children]);
  return () => split.getSizes().map(Math.round);
}

export const interactions = {
  'drag the gutter': {
    script: ({ drag }) => drag('.gutter', { css: '.gutter', by: [160, 10] }),
    expected: [70, 30],
  },
};
