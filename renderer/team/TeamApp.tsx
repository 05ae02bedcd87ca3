import { useEffect, type ReactNode } from 'react';
import type { Me } from '../../core/hosts/team/page-calls.ts';
import logo from '../../resources/icon.svg';
import { FlakyPage } from '../flaky/FlakyPage.tsx';
import { chosenOrg, team } from '../host/host.ts';
import { RunsPage } from '../runs/RunsPage.tsx';
import { Halted } from '../shell/Halted.tsx';
import { Notices } from '../shell/Notices.tsx';
import { followAddress } from '../state/address.ts';
import { act } from '../state/calls.ts';
import { usePolled } from '../state/polled.ts';
import { TEAM_PAGES, useView } from '../state/view.ts';
import { Button } from '../ui/Button.tsx';
import { Choice } from '../ui/Choice.tsx';
import { JobsPage, WorkersPage } from './Jobs.tsx';
import { MembersPage } from './Members.tsx';
import { ScenariosPage } from './Scenarios.tsx';
import { SignIn } from './SignIn.tsx';
import { refresh, useTeam } from './state.ts';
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
const newestRun = async (): Promise<string | undefined> => (await team.runs.list())[0]?.uuid;

followAddress(TEAM_PAGES);

export function TeamApp(): ReactNode {
  const { value: me, fault } = usePolled(whoAmI, 30_000);
  if (!me || fault) return fault && <Halted title="The server does not answer" fault={fault} />;
  if (!me.login) return <SignIn way={me.signIn} />;
  const org = me.orgs.find(({ name }) => name === (chosenOrg || name));
  if (!org)
    return (
      <Halted
        title="No access"
        fault={{
          message: `${me.login} is in no org ${chosenOrg} here.`,
          remedy: 'ask an admin to add you, then sign in again',
        }}
      />
    );
  return <Pages me={me} org={org} />;
}

function Pages({ me, org: { name, role } }: { me: Me; org: Me['orgs'][number] }): ReactNode {
  const page = useView((view) => view.page as TeamPage);
  const { value: newest } = usePolled(newestRun, NEWS_EVERY_MS);
  useEffect(refresh, [newest]);
  useEffect(() => {
    useTeam.setState({ role });
    document.title = `${TITLES[page]} – ${name} – Reins`;
  }, [page, name, role]);
  return (
    <div className="pane">
      <header className="top-bar team-bar">
        <div className="row">
          <h1>
            <img src={logo} alt="Reins" width={24} height={24} />
          </h1>
          <select
            aria-label="Org"
            value={name}
            onChange={({ target }) => location.assign(`?org=${encodeURIComponent(target.value)}`)}
          >
            {me.orgs.map((one) => (
              <option key={one.name}>{one.name}</option>
            ))}
          </select>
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
          {me.signIn !== 'none' && (
            <Button onClick={() => act(() => team.session.signOut().then(() => location.reload()))}>
              Sign out
            </Button>
          )}
        </div>
      </header>
      <main className="page">
        {page === 'runs' && <RunsPage />}
        {page === 'flaky' && <FlakyPage />}
        {page === 'scenarios' && <ScenariosPage />}
        {page === 'jobs' && <JobsPage />}
        {page === 'workers' && <WorkersPage />}
        {page === 'members' && <MembersPage me={me} />}
        {page === 'trash' && <TrashPage />}
      </main>
      <Notices />
    </div>
  );
}
