import { type ChangeEvent, Fragment, type ReactNode, useId, useMemo, useState } from 'react';
import { messageOf } from '../../core/base/errors.ts';
import { valueAt } from '../../core/language/steps/schema/json.ts';
import { setValue } from '../../core/language/scenario/editing/set-value.ts';
import { YamlSource } from '../../core/language/scenario/yaml-source.ts';
import { isMap } from '../../core/language/steps/schema/fields.ts';
import { type Action, STEPS } from '../../core/language/steps/step.ts';
import { api } from '../host/host.ts';
import { useAnswer } from '../state/calls.ts';
import { fieldsOf, fieldText, fieldValue, type StepField } from './step-fields.ts';

const HINTS: Partial<Record<StepField['kind'], string>> = {
  lines: 'One to a line',
  pairs: 'A name: value to a line',
  yaml: 'JSON or YAML',
};

const listComponents = (): ReturnType<typeof api.editing.components> => api.editing.components();

interface Props {
  action: Action;
  /** The step as YAML. The fields read it once, and from then on write to it. */
  text: string;
  onChange: (text: string) => void;
}

export function StepFields({ action, text, onChange }: Props): ReactNode {
  const fields = useMemo(() => fieldsOf(STEPS[action]), [action]);
  const [source] = useState(() => new YamlSource(text, 'step'));
  const [showsAll, setShowsAll] = useState(false);
  const components = useAnswer(listComponents).value ?? [];
  const id = useId();
  const args = valueAt(source.value, [action]);
  const isOneValue = fields[0]?.keys.length === 0;
  const fits = args === null || (isOneValue ? typeof args === 'string' : isMap(args));
  if (fields.length === 0 || !fits || source.problems.length > 0) return null;

  // Only JSON tells a number from its digits.
  const valueOf = ({ keys, kind }: StepField): unknown =>
    valueAt(kind === 'yaml' ? source.document.toJS() : source.value, [action, ...keys]);
  const shown = fields.filter((field) => showsAll || field.isMain || valueOf(field) !== undefined);
  const write = (
    { keys, kind }: StepField,
    { target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>,
  ): void => {
    try {
      const value = fieldValue(kind, target.value);
      const [path, written] =
        value === undefined ? [keys.slice(0, 1), isOneValue ? '' : undefined] : [keys, value];
      onChange(setValue(text, [action, ...path], written).trimEnd());
      target.setCustomValidity('');
    } catch (error) {
      target.setCustomValidity(messageOf(error));
    }
  };

  return (
    <div className="step-fields">
      {shown.map((field) => {
        const { keys, kind, example } = field;
        const name = keys.join(' ') || action;
        const own = `${id}-${keys.join('-')}`;
        const choices = name === 'component' ? components.map((one) => one.name) : field.choices;
        const Control = kind === 'line' || kind === 'figure' ? 'input' : 'textarea';
        return (
          <Fragment key={name}>
            <label htmlFor={own}>{name}</label>
            <div>
              <Control
                id={own}
                className="mono"
                spellCheck={false}
                autoComplete="off"
                list={choices.length > 0 ? `${own}-choices` : undefined}
                aria-describedby={HINTS[kind] && `${own}-hint`}
                placeholder={example && `e.g. ${example}`}
                defaultValue={fieldText(kind, valueOf(field))}
                onChange={(event) => write(field, event)}
              />
              {HINTS[kind] && <small id={`${own}-hint`}>{HINTS[kind]}</small>}
              {choices.length > 0 && (
                <datalist id={`${own}-choices`}>
                  {choices.map((choice) => (
                    <option key={choice} value={choice} />
                  ))}
                </datalist>
              )}
            </div>
          </Fragment>
        );
      })}
      {shown.length < fields.length && (
        <button type="button" className="link" onClick={() => setShowsAll(true)}>
          More fields
        </button>
      )}
    </div>
  );
}
