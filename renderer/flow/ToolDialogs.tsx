import { type ReactNode, useState } from 'react';
import { isOwnSteps } from '../../core/language/scenario/editing/edit.ts';
import { api } from '../host/host.ts';
import { act, useAnswer } from '../state/calls.ts';
import { isLive, useStudio } from '../state/studio.ts';
import { useView } from '../state/view.ts';
import { selectStep } from '../steps/actions.ts';
import { OWN_STEPS, stepsIn } from '../steps/places.ts';
import { Field } from '../ui/Field.tsx';
import { FormModal } from '../ui/Modal.tsx';

export function ComponentDialog(): ReactNode {
  const { list = OWN_STEPS, index: selected = 0 } = useView((view) => view.selectedPlace) ?? {};
  const [first, setFirst] = useState(String(selected + 1));
  const range = { type: 'number', min: 1, max: stepsIn(list).length, required: true };
  return (
    <FormModal
      title="Extract a component"
      description="The steps move to a file in components/, which any flow can use."
      submit="Extract"
      onSubmit={async ({ name = '', last, signsIn }) => {
        await api.editing.extractComponent({
          name,
          list,
          first: Number(first) - 1,
          last: Number(last) - 1,
          signsIn: signsIn !== undefined,
        });
        selectStep(null);
      }}
    >
      <Field label="Name" name="name" placeholder="Sign in" required pattern=".*\S.*" />
      <div className="field-pair">
        <Field
          label="First step"
          {...range}
          value={first}
          onChange={(event) => setFirst(event.target.value)}
        />
        <Field label="Last step" name="last" {...range} defaultValue={selected + 1} />
      </div>
      {first === '1' && isOwnSteps(list) && (
        <label className="option">
          <input type="checkbox" name="signsIn" />
          <span>
            These steps sign in
            <small>
              The flow then starts signed in, where these steps end. A run signs in only once.
            </small>
          </span>
        </label>
      )}
    </FormModal>
  );
}

const listComponents = (): ReturnType<typeof api.editing.components> => api.editing.components();

export function SignInDialog(): ReactNode {
  const components = useAnswer(listComponents).value;
  const live = useStudio(isLive);
  const hasKeychain = useStudio((state) => state.host.hasKeychain);
  const [chosen, setChosen] = useState<string>();
  const component = chosen ?? components?.[0]?.name ?? '';
  const params = components?.find(({ name }) => name === component)?.params ?? [];
  const option = (value: string, words: ReactNode): ReactNode => (
    <label key={value} className="option">
      <input
        type="radio"
        name="way"
        checked={value === component}
        onChange={() => setChosen(value)}
      />
      <span>{words}</span>
    </label>
  );
  return (
    <FormModal
      title="Start signed in"
      description="The flow starts with the cookies and storage of a sign-in, and recording goes on from there."
      submit="Record"
      onSubmit={async (values) => {
        const given = Object.fromEntries(
          params.map((param) => [param, values[`with.${param}`] ?? '']),
        );
        const call = { component, ...(params.length > 0 && { with: given }) };
        if (!component && !live) throw new Error('Open the app and sign in there first.');
        act(() => api.recorder.startSignedIn(component ? call : { manual: values.manual ?? '' }));
      }}
    >
      {components?.map(({ name }) => option(name, <code>{name}</code>))}
      {components &&
        option(
          '',
          <>
            As the mirror is signed in now
            <small>
              Kept {hasKeychain ? "in the system's keychain" : 'in memory until Reins closes'}, for
              the Studio only. For CI, record the sign-in and extract it as a component.
            </small>
          </>,
        )}
      {params.map((param) => (
        <Field key={param} label={param} name={`with.${param}`} required />
      ))}
      {components && !component && (
        <Field
          label="Name of this sign-in"
          name="manual"
          autoFocus
          defaultValue="me"
          required
          pattern=".*\S.*"
        />
      )}
    </FormModal>
  );
}
