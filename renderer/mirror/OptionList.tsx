import { Popover } from 'radix-ui';
import type { ReactNode } from 'react';
import type { Size } from '../../core/element/element.ts';
import type { OpenList } from '../../core/studio/contract/inspection.ts';
import { Button } from '../ui/Button.tsx';
import { anchoredAt } from '../ui/placement.ts';
import { send, useResponse } from './input-queue.ts';

const ROWS_SHOWN = 12;

interface Props {
  list: OpenList;
  viewport: Size;
  returnFocus: () => void;
}

const close = (): void => useResponse.setState({ list: null });

export function OptionList({ list, viewport, returnFocus }: Props): ReactNode {
  const { element, multiple, options } = list;
  const chosen = options.flatMap(({ selected }, at) => (selected ? [String(at)] : []));
  const name = element.label ?? 'Options';

  function choose(form: HTMLFormElement): void {
    const positions = new FormData(form).getAll('position').map(Number);
    send({ kind: 'choose', ref: element.ref, positions });
    close();
  }

  return (
    <Popover.Root open onOpenChange={close}>
      <Popover.Anchor className="anchor" style={anchoredAt(element.frame, viewport)} />
      <Popover.Portal>
        <Popover.Content
          className="menu option-list"
          aria-label={name}
          align="start"
          sideOffset={2}
          onCloseAutoFocus={returnFocus}
        >
          <form>
            <select
              name="position"
              aria-label={name}
              multiple={multiple}
              // With one row it would be a closed list again.
              size={Math.max(2, Math.min(options.length, ROWS_SHOWN))}
              defaultValue={multiple ? chosen : chosen[0]}
              onClick={({ target, currentTarget }) => {
                const isChoice = target instanceof HTMLOptionElement && !target.disabled;
                if (isChoice && !multiple) choose(currentTarget.form!);
              }}
              onKeyDown={(event) => {
                if (event.key !== 'Enter') return;
                event.preventDefault();
                choose(event.currentTarget.form!);
              }}
            >
              {options.map(({ label, disabled }, at) => (
                <option key={at} value={at} disabled={disabled}>
                  {label}
                </option>
              ))}
            </select>
            {multiple && (
              <Button look="primary" onClick={(event) => choose(event.currentTarget.form!)}>
                Choose
              </Button>
            )}
          </form>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
