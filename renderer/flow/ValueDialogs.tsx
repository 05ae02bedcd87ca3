// Dialogs that change a value throughout a scenario. Each change is shown first.
import { type ReactNode, useState } from 'react';
import { literalOf, mentionsOf, respelled } from '../../core/language/scenario/editing/mentions.ts';
import {
  columnForm,
  nameForValueOf,
  uniqueForm,
  type ValueChoice,
} from '../../core/language/scenario/editing/refactor.ts';
import { api } from '../host/host.ts';
import { useStudio } from '../state/studio.ts';
import { useView } from '../state/view.ts';
import { nameOfPlace, OWN_STEPS, stepIn } from '../steps/places.ts';
import { Field } from '../ui/Field.tsx';
import { FormModal } from '../ui/Modal.tsx';
import { parsedFlow } from './parsed.ts';

interface Subject extends ValueChoice {
  literal: string;
  mentions: ReturnType<typeof mentionsOf>;
}

function selectedValue(): Subject {
  const state = useStudio.getState();
  const place = useView.getState().selectedPlace ?? { list: OWN_STEPS, index: 0 };
  const mentions = mentionsOf(parsedFlow(state), state.flow?.scenario ?? 0, place);
  const also = mentions.filter(({ isLikely }) => isLikely).map(({ path }) => path);
  return { ...place, also, mentions, literal: literalOf(stepIn(place)) ?? '' };
}

function Changes(props: {
  subject: Subject;
  spelled: string;
  onChange: (subject: Subject) => void;
}): ReactNode {
  const { subject, spelled, onChange } = props;
  const { mentions, also, literal } = subject;
  return (
    <fieldset className="value-changes">
      <legend>Changes</legend>
      {mentions.map((mention) => {
        const { path, text, isOwn } = mention;
        const keys = path.slice(
          path.findLastIndex((part, at) => typeof part === 'number' && at < path.length - 1) + 1,
        );
        return (
          <label key={path.join()} className="option">
            <input
              type="checkbox"
              checked={also.includes(path)}
              disabled={isOwn}
              onChange={({ target }) =>
                onChange({
                  ...subject,
                  also: target.checked ? [...also, path] : also.filter((one) => one !== path),
                })
              }
            />
            <span>
              <small>
                {nameOfPlace(path)} · {keys.filter((part) => typeof part === 'string').join(' ')}
              </small>
              <code>{text}</code> → <code>{respelled(mention, literal, spelled)}</code>
            </span>
          </label>
        );
      })}
    </fieldset>
  );
}

const choiceOf = ({ list, index, also }: Subject): ValueChoice => ({ list, index, also });

export function ColumnDialog(): ReactNode {
  const [subject, setSubject] = useState(selectedValue);
  const [column, setColumn] = useState(() => nameForValueOf(stepIn(subject) ?? { back: {} }));
  const { value, spelled } = columnForm(subject.literal, column.trim());
  return (
    <FormModal
      title="Turn the value into a data column"
      description={`“${value}” moves to the scenario's data. Each row that you add there is one more run.`}
      submit="Add the column"
      onSubmit={() => api.editing.toDataColumn({ ...choiceOf(subject), column })}
    >
      <Field
        label="Column"
        value={column}
        onChange={({ target }) => setColumn(target.value)}
        required
      />
      <Changes subject={subject} spelled={spelled} onChange={setSubject} />
    </FormModal>
  );
}

export function UniqueDialog(): ReactNode {
  const [subject, setSubject] = useState(selectedValue);
  const [{ spelled }] = useState(() => {
    const state = useStudio.getState();
    return uniqueForm(parsedFlow(state), state.flow?.scenario ?? 0, subject.literal);
  });
  return (
    <FormModal
      title="Make the value unique in each run"
      description={`A new step makes up a random part for “${subject.literal}”.`}
      submit="Make it unique"
      onSubmit={() => api.editing.makeUnique(choiceOf(subject))}
    >
      <Changes subject={subject} spelled={spelled} onChange={setSubject} />
    </FormModal>
  );
}

export function NewColumnDialog(): ReactNode {
  return (
    <FormModal
      title="Add a data column"
      description="The scenario runs once for each row. A step reads the column email as ${row.email}."
      submit="Add the column"
      onSubmit={({ name = '', value = '' }) => api.editing.edit({ op: 'addColumn', name, value })}
    >
      <Field label="Column" name="name" placeholder="email" required />
      <Field label="Value" name="value" hint="Every row starts with it." />
    </FormModal>
  );
}
