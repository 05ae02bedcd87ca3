import { Popover } from 'radix-ui';
import type { ReactNode } from 'react';
import type { Size } from '../../core/language/element/element.ts';
import type { OpenPicker } from '../../core/features/record/studio/inspection.ts';
import { Button } from '../ui/Button.tsx';
import { anchoredAt } from '../ui/placement.ts';
import { send, useResponse } from './input-queue.ts';
import { reveal } from './scrolling.ts';

const ROWS_SHOWN = 12;

interface Props {
  picker: OpenPicker;
  viewport: Size;
  returnFocus: () => void;
}

const close = (): void => useResponse.setState({ picker: null });

export function Picker({ picker, viewport, returnFocus }: Props): ReactNode {
  const name = picker.element.label ?? (picker.kind === 'list' ? 'Options' : 'Value');
  return (
    <Popover.Root open onOpenChange={close}>
      <Popover.Anchor
        ref={reveal}
        className="anchor"
        style={anchoredAt(picker.element.frame, viewport)}
      />
      <Popover.Portal>
        <Popover.Content
          className={`menu ${picker.kind === 'list' ? 'option-list' : 'value-picker'}`}
          aria-label={name}
          align="start"
          sideOffset={2}
          onCloseAutoFocus={returnFocus}
        >
          {picker.kind === 'list' ? (
            <OptionList {...picker} name={name} />
          ) : (
            <ValueField {...picker} name={name} />
          )}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

type PickerOf<Kind> = Extract<OpenPicker, { kind: Kind }> & { name: string };

function OptionList({ element, multiple, options, name }: PickerOf<'list'>): ReactNode {
  const chosen = options.flatMap(({ selected }, at) => (selected ? [String(at)] : []));

  function choose(form: HTMLFormElement): void {
    const positions = new FormData(form).getAll('position').map(Number);
    send({ kind: 'choose', ref: element.ref, positions });
    close();
  }

  return (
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
  );
}

/** A field of the same type, which has this window's own calendar, clock or palette. */
function ValueField({ element, limits, name }: PickerOf<'value'>): ReactNode {
  return (
    // A value outside the limits is allowed, as a test may be about just that.
    <form
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        const value = new FormData(event.currentTarget).get('value') as string;
        send({ kind: 'setValue', ref: element.ref, value });
        close();
      }}
    >
      <input
        name="value"
        aria-label={name}
        type={element.attributes.type}
        defaultValue={element.value ?? ''}
        {...limits}
      />
      <Button look="primary" type="submit">
        Set
      </Button>
    </form>
  );
}
