// What stands around a scenario's own steps. A section is shown once it has something in it.
import { FileSymlink, ListPlus, LogIn, Pencil, Table, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { listOf } from '../../core/language/scenario/editing/edit.ts';
import { asStep } from '../../core/language/scenario/editing/places.ts';
import type { Scenario } from '../../core/language/scenario/scenario.ts';
import type { Path } from '../../core/language/steps/schema/fields.ts';
import { isEditable } from '../commands/handler.ts';
import { parsedFlow } from '../flow/parsed.ts';
import { useStudio } from '../state/studio.ts';
import { openDialog, showLine, useView } from '../state/view.ts';
import { Button } from '../ui/Button.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { edit, openStepForm, selectPlace } from './actions.ts';
import { DataTable } from './DataTable.tsx';
import { AddButton, InnerSteps } from './InnerSteps.tsx';
import { openComponent } from './open-component.ts';
import { isSameList, stepsIn } from './places.ts';
import { readableAssertion } from './readable.ts';
import { SectionTitle } from './SectionTitle.tsx';
import { StepForm } from './StepForm.tsx';
import { Words } from './Words.tsx';

const OUTCOMES = { always: 'always', success: 'after a pass', failure: 'after a failure' };

/** The list to which a step is being added. It may not be in the file yet. */
const useNewList = (): Path | undefined => useView(({ stepForm }) => stepForm?.list);

function RemoveButton({
  list,
  index,
  label,
}: {
  list: Path;
  index: number;
  label: string;
}): ReactNode {
  const remove = (): void => {
    selectPlace(null);
    edit({ op: 'remove', list, index });
  };
  return <Button icon={Trash2} label={label} disabled={!useStudio(isEditable)} onClick={remove} />;
}

export function Opening({ scenario }: { scenario: Scenario }): ReactNode {
  const { data, dataFile, setup, at } = scenario;
  const hasSetup = isSameList(useNewList(), ['setup']) || setup.length > 0;
  return (
    <>
      <SignIn scenario={scenario} />
      {dataFile && (
        <button
          className="list-row muted"
          title="Show in the YAML"
          onClick={() => showLine(at.line)}
        >
          <Table />
          <span className="clip">Runs for each row of {dataFile}</span>
        </button>
      )}
      {data && <DataTable rows={data} />}
      {hasSetup && (
        <>
          <SectionTitle title="Setup">
            <AddButton list={['setup']} label="Add a step to setup" />
          </SectionTitle>
          <InnerSteps list={['setup']} steps={setup} label="Setup" />
        </>
      )}
      {(hasSetup || data) && <SectionTitle title="Steps" />}
    </>
  );
}

function SignIn({ scenario: { preconditions } }: { scenario: Scenario }): ReactNode {
  const editable = useStudio(isEditable);
  const { session, ...others } = preconditions ?? {};
  if (!session) return null;
  const path = Object.keys(others).length > 0 ? ['preconditions', 'session'] : ['preconditions'];
  return (
    <div className="row muted sign-in">
      <LogIn />
      <span className="clip grow">
        Starts signed in: {'manual' in session ? session.manual : session.component}
      </span>
      {'component' in session && (
        <Button
          icon={FileSymlink}
          label="Open the sign-in"
          disabled={!editable}
          onClick={() => openComponent(session.component)}
        />
      )}
      <Button
        icon={Trash2}
        label="Remove the sign-in"
        disabled={!editable}
        onClick={() => edit({ op: 'set', path })}
      />
    </div>
  );
}

export function Closing({ scenario }: { scenario: Scenario }): ReactNode {
  const { components } = useStudio(parsedFlow);
  const hasExpect = isSameList(useNewList(), ['expect']) || scenario.expect.length > 0;
  return (
    <>
      {hasExpect && (
        <>
          <SectionTitle title="Expected at the end">
            <AddButton list={['expect']} label="Add a check" />
          </SectionTitle>
          <InnerSteps
            list={['expect']}
            steps={scenario.expect.map(asStep)}
            label="Expected at the end"
          />
        </>
      )}
      <Cleanup entries={scenario.cleanup} />
      <Interrupts entries={scenario.interrupts} />
      {[...(components ?? [])].map(([name, { steps }]) => (
        <div key={name}>
          <SectionTitle title={`Component ${name}`}>
            <AddButton list={['components', name, 'steps']} label={`Add a step to ${name}`} />
          </SectionTitle>
          <InnerSteps
            list={['components', name, 'steps']}
            steps={steps}
            label={`Component ${name}`}
          />
        </div>
      ))}
    </>
  );
}

function Cleanup({ entries }: { entries: Scenario['cleanup'] }): ReactNode {
  const editable = useStudio(isEditable);
  const isAdding = isSameList(useNewList(), ['cleanup', entries.length, 'steps']);
  const shown = isAdding ? [...entries, { on: 'always', steps: [] }] : entries;
  return shown.map(({ on, steps }, at) => {
    const list = ['cleanup', at, 'steps'];
    const name = at === 0 ? 'cleanup' : `cleanup ${at + 1}`;
    const isWritten = at < entries.length;
    return (
      <div key={at}>
        <SectionTitle title="Cleanup">
          <select
            aria-label={`When ${name} runs`}
            value={on}
            disabled={!editable || !isWritten}
            onChange={(event) =>
              edit({ op: 'set', path: ['cleanup', at, 'on'], value: event.target.value })
            }
          >
            {Object.entries(OUTCOMES).map(([value, words]) => (
              <option key={value} value={value}>
                {words}
              </option>
            ))}
          </select>
          {isWritten && <RemoveButton list={['cleanup']} index={at} label={`Remove ${name}`} />}
          <AddButton list={list} label={`Add a step to ${name}`} />
        </SectionTitle>
        <InnerSteps list={list} steps={steps} label={name.replace('c', 'C')} />
      </div>
    );
  });
}

function Interrupts({ entries }: { entries: Scenario['interrupts'] }): ReactNode {
  const editable = useStudio(isEditable);
  const list = ['interrupts'];
  const form = useView(({ stepForm }) =>
    editable && isSameList(stepForm?.list, list) ? stepForm : null,
  );
  if (entries.length === 0 && !form) return null;
  return (
    <>
      <SectionTitle title="Interrupts">
        <AddButton list={list} label="Add an interrupt" />
      </SectionTitle>
      <ol aria-label="Interrupts">
        {entries.map(({ condition, steps }, index) => {
          const [name, inner] = [`interrupt ${index + 1}`, [...list, index, 'steps']];
          if (form?.op === 'replace' && form.index === index)
            return <StepForm key={index} {...form} />;
          return (
            <li key={index}>
              <div className="row interrupt">
                <small>when</small>
                <Words {...readableAssertion(condition.value)} />
                <Button
                  icon={Pencil}
                  label={`Edit the condition of ${name}`}
                  disabled={!editable}
                  onClick={() => openStepForm({ op: 'replace', list, index })}
                />
                <RemoveButton list={list} index={index} label={`Remove ${name}`} />
                <AddButton list={inner} label={`Add a step to ${name}`} />
              </div>
              <div className="branch">
                <InnerSteps list={inner} steps={steps} label={`Steps of ${name}`} />
              </div>
            </li>
          );
        })}
        {form?.op === 'insert' && <StepForm {...form} />}
      </ol>
    </>
  );
}

export function AddSection({ scenario: { cleanup, dataFile } }: { scenario: Scenario }): ReactNode {
  const item = (title: string, list: Path): ReactNode => (
    <MenuItem onSelect={() => openStepForm({ op: 'insert', list, index: stepsIn(list).length })}>
      {title}
    </MenuItem>
  );
  const always = listOf('cleanup', cleanup);
  return (
    <Menu
      trigger={
        <Button className="add-step" icon={ListPlus}>
          Add setup, cleanup, data…
        </Button>
      }
    >
      {item('Setup step', listOf('setup'))}
      {item('Check at the end', ['expect'])}
      {item('Cleanup step', always)}
      {always[1] !== cleanup.length &&
        item('Another cleanup', ['cleanup', cleanup.length, 'steps'])}
      <MenuItem disabled={dataFile !== undefined} onSelect={() => openDialog('newColumn')}>
        Data column…
      </MenuItem>
      {item('Interrupt, such as a cookie banner', ['interrupts'])}
    </Menu>
  );
}
