import CodeMirror from '@uiw/react-codemirror';
import { FileText, Play } from 'lucide-react';
import { useCallback, useEffect, useState, type ReactNode } from 'react';
import { Panel } from 'react-resizable-panels';
import type { ProjectRow } from '../../core/hosts/team/page-calls.ts';
import { team } from '../host/host.ts';
import { act, useAnswer, useAttempt, useHistory } from '../state/calls.ts';
import { useView } from '../state/view.ts';
import { Awaited } from '../ui/Awaited.tsx';
import { Button } from '../ui/Button.tsx';
import { Empty } from '../ui/Empty.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';
import { Field } from '../ui/Field.tsx';
import { Divider, Split } from '../ui/Split.tsx';
import { EXTENSIONS, SETUP } from '../yaml/extensions.ts';
import { Form } from './parts.tsx';
import { addressIn, change, useMay, useTeam } from './state.ts';

const WITH_UNDO = { ...SETUP, history: true, historyKeymap: true };

const listProjects = (): Promise<ProjectRow[]> => team.projects.list();

/** Unsaved text outlasts a visit to another file or page. */
const drafts = new Map<string, { text: string; over: string }>();
window.addEventListener('beforeunload', (event) => drafts.size > 0 && event.preventDefault());

/** `crypto.randomUUID` is missing on a page that came over plain HTTP. */
function newUuid(): string {
  return 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, () =>
    Math.floor(Math.random() * 16).toString(16),
  );
}

function RunButtons({
  project: { name, targets },
  file,
}: {
  project: ProjectRow;
  file?: string;
}): ReactNode {
  const mayRun = useMay('editor');
  // A second click sends the same run again, which the server takes once.
  const [uuids] = useState(() => new Map<string, string>());
  const run = async (target: string): Promise<void> => {
    const uuid = uuids.get(target) ?? newUuid();
    uuids.set(target, uuid);
    await team.jobs.submit({
      uuid,
      project: name,
      choices: { target, sources: file ? [file] : [] },
    });
    useView.setState({ page: 'jobs' });
  };
  if (!mayRun) return null;
  return targets.map((target) => (
    <Button key={target} look="outlined" icon={Play} onClick={() => act(() => run(target))}>
      Run {file ? 'this' : 'all'}
      {targets.length > 1 && ` on ${target}`}
    </Button>
  ));
}

export function ScenariosPage(): ReactNode {
  const { value: all, fault } = useHistory(listProjects);
  const chosen = useView((view) => view.teamFile);
  const open = useTeam((state) => state.project);
  const projects = all?.filter(({ name }) => name === (chosen?.name ?? open?.name));
  const isAdmin = useMay('admin');
  const project = projects?.find(({ name }) => name === chosen?.name);
  return (
    <Split id="team-scenarios">
      <Panel id="list" defaultSize="28%" minSize={300}>
        <nav className="scroll team-projects" aria-label="Projects">
          {!projects && <Awaited fault={fault} />}
          {projects?.map((one) => (
            <section key={one.name}>
              <h2 className="clip">{one.name}</h2>
              {one.git && (
                <small className="clip">{`${one.git.url} at ${one.git.commit?.slice(0, 8)}`}</small>
              )}
              {one.name === open?.name && open.changed.length > 0 && (
                <small>
                  Changed here: {open.changed.join(', ')}. <code>reins pull</code> brings that into
                  a checkout.
                </small>
              )}
              <div className="row">
                <RunButtons project={one} />
                {isAdmin && (
                  <Button
                    onClick={() =>
                      confirm(
                        `Remove ${one.name} with the edits that were made here? Its runs stay.`,
                      ) && change(() => team.projects.remove({ project: one.name }))
                    }
                  >
                    Remove
                  </Button>
                )}
              </div>
              {one.flows.map((file) => (
                <button
                  key={file}
                  className="list-row"
                  aria-current={one === project && file === chosen?.file}
                  onClick={() => useView.setState({ teamFile: { name: one.name, file } })}
                >
                  <span className="clip">{file}</span>
                </button>
              ))}
            </section>
          ))}
          {isAdmin && (
            <details>
              <summary>Add a project from Git</summary>
              <Form
                submit="Bind"
                onSubmit={({ project = '', url = '', ref, folder }) =>
                  team.projects
                    .put({
                      project,
                      from: { git: { url, ref: ref || undefined, folder } },
                    })
                    .then(() => location.assign(addressIn(project, '#page=scenarios')))
                }
              >
                <Field label="Name" name="project" required />
                <Field label="Repository" name="url" required />
                <Field label="Branch or tag" name="ref" placeholder="HEAD" />
                <Field label="Folder of the config" name="folder" placeholder="." />
              </Form>
            </details>
          )}
        </nav>
      </Panel>
      <Divider label="the list of projects" />
      <Panel id="editor" minSize={500}>
        {project && chosen ? (
          <Editor key={`${chosen.name}/${chosen.file}`} project={project} file={chosen.file} />
        ) : (
          <div className="pane">
            <Empty
              icon={FileText}
              title={projects?.length === 0 ? 'No files here yet' : 'Choose a file'}
              hint={
                projects?.length === 0
                  ? `An admin sends a project's files with \`reins bind --server ${location.origin}\`.`
                  : undefined
              }
            />
          </div>
        )}
      </Panel>
    </Split>
  );
}

function Editor({ project, file }: { project: ProjectRow; file: string }): ReactNode {
  const [key, { name, git }] = [`${project.name}/${file}`, project];
  const [draft, setDraft] = useState(drafts.get(key));
  const [readings, setReadings] = useState(0);
  const read = useCallback(
    () => team.projects.read({ project: name, file }),
    // eslint-disable-next-line react-hooks/exhaustive-deps -- A new reading is the reason to ask again.
    [name, file, readings],
  );
  const { value: stored, fault, outdated } = useAnswer(read);
  const [mayEdit, saving] = [useMay('editor') && !git, useAttempt()];
  useEffect(() => void (draft ? drafts.set(key, draft) : drafts.delete(key)), [key, draft]);
  const reread = (): void => {
    setReadings(readings + 1);
    setDraft(undefined);
  };
  return (
    <section className="pane" aria-label="Editor">
      <div className="pane-bar run-title">
        <h2 className="clip grow">{file}</h2>
        {!mayEdit && <small>{git ? 'It comes from Git, and changes there' : 'Read-only'}</small>}
        {draft ? (
          <>
            <Button onClick={reread}>Discard</Button>
            <Button
              look="primary"
              disabled={saving.pending}
              onClick={() =>
                saving.start(() =>
                  team.projects.write({ project: name, file, ...draft }).then(reread),
                )
              }
            >
              Save
            </Button>
          </>
        ) : (
          <RunButtons project={project} file={file} />
        )}
      </div>
      <FaultNote fault={fault ?? (draft && saving.fault)} />
      {stored && !outdated && (
        <CodeMirror
          className="yaml-editor"
          theme="none"
          value={draft?.text ?? stored.text}
          readOnly={!mayEdit}
          indentWithTab={false}
          basicSetup={WITH_UNDO}
          extensions={EXTENSIONS}
          onChange={(text) => setDraft({ text, over: draft?.over ?? stored.hash })}
        />
      )}
    </section>
  );
}
