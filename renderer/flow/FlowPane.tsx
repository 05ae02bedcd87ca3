import { BadgeCheck, ChevronsUpDown, Ellipsis, Redo2, Undo2 } from 'lucide-react';
import { Tabs } from 'radix-ui';
import type { ReactNode } from 'react';
import { isInQuarantine } from '../../core/language/scenario/quarantine.ts';
import { CommandButton, CommandItem } from '../commands/CommandButton.tsx';
import { QuarantineMark } from '../flaky/Quarantine.tsx';
import { api } from '../host/host.ts';
import { act } from '../state/calls.ts';
import { isBusy, useStudio } from '../state/studio.ts';
import { useView } from '../state/view.ts';
import { afterDraft, useDraft } from '../steps/draft.ts';
import { StepList } from '../steps/StepList.tsx';
import { Button } from '../ui/Button.tsx';
import { baseName } from '../ui/format.ts';
import { Menu, MenuGroup, MenuItem } from '../ui/Menu.tsx';
import { useTyped } from '../yaml/typed.ts';
import { YamlEditor } from '../yaml/YamlEditor.tsx';
import { AgreedChecks } from './AgreedChecks.tsx';
import './flow.css';
import { parsedFlow } from './parsed.ts';
import { PlaybackBar } from './PlaybackBar.tsx';
import { Problems } from './Problems.tsx';
import { Secrets } from './Secrets.tsx';

export function FlowPane(): ReactNode {
  const editor = useView((view) => view.editor);
  const flow = useStudio((state) => state.flow);
  const inYaml = useTyped((typed) => typed.text !== null);
  const typing = useDraft(({ draft }) => draft !== null) || inYaml;
  const quarantine = useStudio((state) => parsedFlow(state).scenario?.quarantine);
  if (!flow) return null;
  return (
    <Tabs.Root
      asChild
      value={editor}
      onValueChange={(tab) => useView.setState({ editor: tab as typeof editor })}
    >
      <section className="pane" aria-label="Flow" data-pane>
        <div className="row flow-title">
          <ScenarioName fallback={baseName(flow.file)} position={flow.scenario} />
          {(flow.dirty || flow.isNew || typing) && <span className="badge">Unsaved</span>}
          <QuarantineMark
            quarantine={quarantine && { ...quarantine, hasExpired: !isInQuarantine(quarantine) }}
          />
          {flow.isDeleted && (
            <span className="badge warn" title="Save writes the file again.">
              Deleted on disk
            </span>
          )}
          {flow.proof === 'verified' && !typing && (
            <span
              className="badge good"
              title="In a replay from a clean state, each recorded step did what it did in the recording."
            >
              <BadgeCheck />
              Verified
            </span>
          )}
          {flow.proof === 'passed' && !typing && (
            <span
              className="badge"
              title="This very text passed a replay from a clean state. It was not compared with a recording."
            >
              Replays
            </span>
          )}
        </div>
        <div className="pane-bar">
          <Tabs.List className="tabs" aria-label="View of the flow">
            <Tabs.Trigger value="steps">Steps</Tabs.Trigger>
            <Tabs.Trigger value="yaml">YAML</Tabs.Trigger>
          </Tabs.List>
          <CommandButton command="edit.undo" icon={Undo2} />
          <CommandButton command="edit.redo" icon={Redo2} />
          <Menu align="end" trigger={<Button icon={Ellipsis} label="Flow actions" />}>
            <CommandItem command="step.add" />
            <CommandItem command="flow.rename" />
            <CommandItem command="flow.revert" />
          </Menu>
        </div>
        <Tabs.Content className="tab-panel" value="steps" tabIndex={-1}>
          <StepList />
        </Tabs.Content>
        <Tabs.Content className="tab-panel" value="yaml" tabIndex={-1}>
          <YamlEditor key={flow.file} />
        </Tabs.Content>
        <Problems />
        <Secrets />
        <AgreedChecks />
        <PlaybackBar />
      </section>
    </Tabs.Root>
  );
}

function ScenarioName({ fallback, position }: { fallback: string; position: number }): ReactNode {
  const { scenario, scenarios } = useStudio(parsedFlow);
  const busy = useStudio(isBusy);
  const switcher = (
    <Button label="Choose a scenario">
      <span className="figure">
        {position + 1} of {scenarios.length}
      </span>
      <ChevronsUpDown />
    </Button>
  );
  return (
    <div className="row grow">
      <h2 className="clip">{scenario?.name || fallback}</h2>
      {scenarios.length > 1 && (
        <Menu trigger={switcher}>
          <MenuGroup title="Scenarios in this file">
            {scenarios.map(({ name }, at) => (
              <MenuItem
                key={at}
                current={at === position}
                disabled={busy}
                onSelect={() => afterDraft(() => act(() => api.flow.useScenario({ position: at })))}
              >
                {name}
              </MenuItem>
            ))}
          </MenuGroup>
        </Menu>
      )}
    </div>
  );
}
