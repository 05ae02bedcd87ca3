import { type ReactNode, useState } from 'react';
import type { DifferenceView } from '../../core/services/studio/calls/state.ts';
import { Modal } from '../ui/Modal.tsx';

const SIDES = [
  ['then', 'Recording'],
  ['now', 'Replay'],
] as const;

/** What a step did in the recording, beside what it did in the replay. */
export function Difference({ difference }: { difference: DifferenceView }): ReactNode {
  const [isLarge, setLarge] = useState(false);
  const { lines, more, pictures } = difference;
  const table = (
    <table className="step-difference" aria-label="What differs">
      <thead>
        <tr>
          {SIDES.map(([side, name]) => (
            <th key={side}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {lines.map((line, at) => (
          <tr key={at}>
            {SIDES.map(([side]) => (
              <td key={side}>{line[side] ?? <small>not there</small>}</td>
            ))}
          </tr>
        ))}
        {more > 0 && (
          <tr>
            <td colSpan={2}>
              <small>and {more} more</small>
            </td>
          </tr>
        )}
        <tr>
          {SIDES.map(([side, name]) => (
            <td key={side}>
              {pictures[side] && (
                <button title="Enlarge" onClick={() => setLarge(true)}>
                  <img src={pictures[side]} alt={`The screen in the ${name.toLowerCase()}`} />
                </button>
              )}
            </td>
          ))}
        </tr>
      </tbody>
    </table>
  );
  if (!isLarge) return table;
  return (
    <Modal
      title="What differs"
      description="The app after this step, in both runs."
      onClose={() => setLarge(false)}
    >
      {table}
    </Modal>
  );
}
