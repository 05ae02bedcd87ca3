import { UserPlus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { partiesOf } from '../../core/language/scenario/scenario.ts';
import { CommandButton } from '../commands/CommandButton.tsx';
import { parsedFlow } from '../flow/parsed.ts';
import { api } from '../host/host.ts';
import { act, useAnswer } from '../state/calls.ts';
import { isLive, isRunning, useStudio } from '../state/studio.ts';
import { Button } from '../ui/Button.tsx';
import { Field, SelectField } from '../ui/Field.tsx';
import { FormModal } from '../ui/Modal.tsx';

/** Chooses whose session the mirror shows, where a scenario has `targets`. */
export function PartySwitch(): ReactNode {
  const scenario = useStudio((state) => parsedFlow(state).scenario);
  const own = useStudio((state) => state.project?.target);
  const shown = useStudio(({ app }) => (app.status === 'live' ? app.party : null));
  const mayChoose = useStudio((state) => isLive(state) && !isRunning(state));
  const names = partiesOf(scenario ?? {}).flatMap(([name]) => (name === own ? [] : name));
  if (names.length === 0) return null;
  return (
    <div className="pane-bar tight tab-strip" role="group" aria-label="Who is shown">
      {[undefined, ...names].map((party) => (
        <Button
          key={party ?? ''}
          aria-pressed={party === shown}
          disabled={!mayChoose}
          onClick={() => act(() => api.recorder.switchTo({ party }))}
        >
          <span className="clip">{party ?? own}</span>
        </Button>
      ))}
      <CommandButton command="record.addParty" icon={UserPlus} />
    </div>
  );
}

const listComponents = (): ReturnType<typeof api.editing.components> => api.editing.components();

export function PartyDialog(): ReactNode {
  const project = useStudio((state) => state.project);
  const components = useAnswer(listComponents).value ?? [];
  const [[target, component], choose] = useState(['', '']);
  const others = project?.targets.filter(({ name }) => name !== project.target) ?? [];
  const params = components.find(({ name }) => name === component)?.params ?? [];
  return (
    <FormModal
      title="Add a person or a device"
      description="They get a session of their own, and share the scenario's variables. Switch between them above the mirror."
      submit="Add"
      onSubmit={({ name = '', ...values }) => {
        const given = Object.fromEntries(params.map((one) => [one, values[`with.${one}`] ?? '']));
        return api.recorder.addParty({
          name,
          target: target || undefined,
          session: component ? { component, ...(params.length > 0 && { with: given }) } : undefined,
        });
      }}
    >
      <Field label="Name" name="name" placeholder="reviewer" required pattern=".*\S.*" />
      {others.length > 0 && (
        <SelectField
          label="App"
          value={target}
          onChange={(event) => choose([event.target.value, component])}
        >
          <option value="">The same, in another browser session</option>
          {others.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </SelectField>
      )}
      {components.length > 0 && (
        <SelectField
          label="Sign-in"
          value={component}
          onChange={(event) => choose([target, event.target.value])}
        >
          <option value="">
            {target ? "The target's own, if it has one" : 'None: record it as steps'}
          </option>
          {components.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </SelectField>
      )}
      {params.map((param) => (
        <Field key={param} label={param} name={`with.${param}`} required />
      ))}
    </FormModal>
  );
}
