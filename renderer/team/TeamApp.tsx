import { useEffect, useLayoutEffect, type ReactNode } from 'react';
import { pageAddress } from '../../core/hosts/team/addresses.ts';
import { type Me, type ProjectName, UNKNOWN_PROJECT } from '../../core/hosts/team/page-calls.ts';
import logo from '../../resources/icon.svg';
import { FlakyPage } from '../flaky/FlakyPage.tsx';
import { chosenOrg, chosenProject, team } from '../host/host.ts';
import { RunsPage } from '../runs/RunsPage.tsx';
import { Halted } from '../shell/Halted.tsx';
import { Notices } from '../shell/Notices.tsx';
import { followAddress } from '../state/address.ts';
import { act } from '../state/calls.ts';
import { usePolled } from '../state/polled.ts';
import { TEAM_PAGES, useView } from '../state/view.ts';
import { Awaited } from '../ui/Awaited.tsx';
import { Button } from '../ui/Button.tsx';
import { Choice } from '../ui/Choice.tsx';
import { Empty } from '../ui/Empty.tsx';
import { JobsPage, WorkersPage } from './Jobs.tsx';
import { MembersPage } from './Members.tsx';
import { ScenariosPage } from './Scenarios.tsx';
import { NoAccess, SignIn, signOut } from './SignIn.tsx';
import { addressIn, change, refresh, useTeam } from './state.ts';
import { TrashPage } from './Trash.tsx';
import './team.css';

type TeamPage = (typeof TEAM_PAGES)[number];

const TITLES: Record<TeamPage, string> = {
  runs: 'Runs',
  flaky: 'Flaky',
  scenarios: 'Scenarios',
  jobs: 'Jobs',
  workers: 'Workers',
  members: 'Members',
  trash: 'Trash',
};
const NEWS_EVERY_MS = 3000;

const whoAmI = (): Promise<Me> => team.session.me();
const listProjects = (): Promise<ProjectName[]> => team.projects.names();
const newestRun = async (): Promise<string | undefined> => (await team.runs.list())[0]?.uuid;

followAddress(TEAM_PAGES);

export function TeamApp(): ReactNode {
  const { value: me, fault } = usePolled(whoAmI, 30_000);
  if (!me || fault) return fault && <Halted title="The server does not answer" fault={fault} />;
  if (!me.login) return <SignIn way={me.signIn} />;
  const org = me.orgs.find(({ name }) => name === (chosenOrg || name));
  return org ? <Pages me={me} org={org} /> : <NoAccess me={me} />;
}

function Pages({ me, org }: { me: Me; org: Me['orgs'][number] }): ReactNode {
  const { name, role, isRetired } = org;
  const page = useView((view) => view.page as TeamPage);
  const { value: newest } = usePolled(newestRun, NEWS_EVERY_MS);
  const { value: projects, fault } = usePolled(listProjects, NEWS_EVERY_MS);
  const project = projects?.find((one) => one.name === (chosenProject() || one.name));
  const shown = useTeam((state) => state.project?.name);
  useEffect(refresh, [newest]);
  // A session that was ended shows as such at once.
  const isRefused = fault !== undefined;
  useEffect(refresh, [isRefused]);
  useLayoutEffect(() => {
    useTeam.setState({ org: name, role, isRetired, project });
    // A copied address must not lead to whichever project runs next.
    if (project && !chosenProject()) history.replaceState(null, '', addressIn(project.name));
  }, [name, role, isRetired, project]);
  useEffect(() => {
    document.title = `${TITLES[page]} – ${shown ?? name} – Reins`;
  }, [page, name, shown]);
  const isUnknown = chosenProject() && !project && ['runs', 'flaky', 'trash'].includes(page);
  return (
    <div className="pane team">
      <header className="top-bar team-bar">
        <div className="row">
          <h1>
            <img src={logo} alt="Reins" width={24} height={24} />
          </h1>
          <select
            aria-label="Org"
            value={name}
            onChange={({ target }) => location.assign(pageAddress({ org: target.value }))}
          >
            {me.orgs.map((one) => (
              <option key={one.name} value={one.name}>
                {one.name}
                {one.isRetired && ' (retired)'}
              </option>
            ))}
          </select>
          {projects?.[0] && (
            <select
              aria-label="Project"
              value={project?.name ?? ''}
              onChange={({ target }) => location.assign(addressIn(target.value, `#page=${page}`))}
            >
              {!project && <option value="">Choose a project</option>}
              {projects
                .map((one) => one.name)
                .sort(
                  (a, b) =>
                    Number(a === UNKNOWN_PROJECT) - Number(b === UNKNOWN_PROJECT) ||
                    a.localeCompare(b),
                )
                .map((one) => (
                  <option key={one} value={one}>
                    {one === UNKNOWN_PROJECT ? 'Of no known project' : one}
                  </option>
                ))}
            </select>
          )}
          <Choice
            label="Page"
            value={page}
            options={TITLES}
            onChange={(chosen) => useView.setState({ page: chosen })}
          />
        </div>
        <div className="row">
          <span className="muted clip">
            {me.login} · {role}
          </span>
          {me.signIn !== 'none' && <Button onClick={() => act(signOut)}>Sign out</Button>}
        </div>
      </header>
      {isRetired && (
        <p className="run-note" role="status">
          {name} is retired. Its history is kept, and it takes no runs or edits.
          <Button look="outlined" onClick={() => change(() => team.members.restoreOrg({ name }))}>
            Restore {name}
          </Button>
        </p>
      )}
      <main className="page" key={shown}>
        {!projects ? (
          <Awaited fault={fault} />
        ) : isUnknown ? (
          <Empty title={`${name} has no project ${chosenProject()}`} hint="Choose another above." />
        ) : (
          <Page page={page} me={me} />
        )}
      </main>
      <Notices />
    </div>
  );
}

function Page({ page, me }: { page: TeamPage; me: Me }): ReactNode {
  return {
    runs: <RunsPage />,
    flaky: <FlakyPage />,
    scenarios: <ScenariosPage />,
    jobs: <JobsPage />,
    workers: <WorkersPage />,
    members: <MembersPage me={me} />,
    trash: <TrashPage />,
  }[page];
}
