import { useState, type ReactNode } from 'react';
import { pageAddress } from '../../core/hosts/team/addresses.ts';
import type { Me, Org } from '../../core/hosts/team/page-calls.ts';
import { team } from '../host/host.ts';
import { act, useHistory } from '../state/calls.ts';
import { notify } from '../state/notices.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { moment } from '../ui/format.ts';
import { Table } from '../ui/Table.tsx';
import { Form, Sheet } from './parts.tsx';
import { Secrets } from './Secrets.tsx';
import { change, useMay } from './state.ts';

const RULES = {
  logins: ['Viewers by login', 'Between commas'],
  githubOrgs: ['Viewers by GitHub org', 'Between commas'],
  teams: ['Viewers by team', 'Each as org/team'],
  editorTeams: ['Editors by team', 'Each as org/team'],
} as const;
const KINDS = Object.keys(RULES) as (keyof typeof RULES)[];

const listMembers = (): ReturnType<typeof team.members.list> => team.members.list();
const listAudit = (): ReturnType<typeof team.members.audit> => team.members.audit();

export function MembersPage({ me }: { me: Me }): ReactNode {
  const { value: members, fault } = useHistory(listMembers);
  const isAdmin = useMay('admin');
  return (
    <Sheet title="Members" fault={fault}>
      <section>
        <h3 className="eyebrow">Who has signed in</h3>
        <Table
          label="Members"
          columns={['Login', 'Role', 'Last sign-in', 'Sessions and tokens']}
          none={
            me.signIn === 'github'
              ? 'No member has yet.'
              : 'This server does not sign in through GitHub, so whoever gets in is an admin.'
          }
          rows={members?.signedIn.map(({ login, role, seenAt, sessions }) => [
            login,
            login,
            role,
            moment(seenAt),
            <span className="row">
              {sessions}
              {me.isAdmin && sessions > 0 && (
                <Button
                  look="outlined"
                  onClick={() =>
                    confirm(`Sign ${login} out everywhere, and end their tokens?`) &&
                    change(() => team.members.endSessions({ login }))
                  }
                >
                  End them
                </Button>
              )}
            </span>,
          ])}
        />
        {me.signIn === 'github' && <OwnToken />}
      </section>
      {isAdmin && members && <OrgRules org={members.org} hasMembers={me.signIn === 'github'} />}
      {me.isAdmin && <NewOrg />}
      {me.isAdmin && <Secrets />}
      {me.isAdmin && <Audit />}
    </Sheet>
  );
}

function OwnToken(): ReactNode {
  const [token, setToken] = useState<string>();
  if (token)
    return (
      <Field
        label="REINS_TOKEN"
        hint="It has your roles, and ends with this session."
        value={token}
        readOnly
      />
    );
  return (
    <Button
      look="outlined"
      onClick={() => act(async () => setToken((await team.session.token()).token))}
    >
      Make a token for the command line
    </Button>
  );
}

function OrgRules({ org, hasMembers }: { org: Org; hasMembers: boolean }): ReactNode {
  const save = async (values: Record<string, string>): Promise<void> => {
    await team.members.saveOrg({
      name: org.name,
      ...Object.fromEntries(
        KINDS.map((kind) => [kind, values[kind]?.split(/[\s,]+/).filter(Boolean)]),
      ),
    });
    notify('info', { message: 'Saved. It holds at once, also for those who are signed in.' });
  };
  return (
    <section>
      <h3 className="eyebrow">The org {org.name}</h3>
      {hasMembers && (
        <Form submit="Save the members" onSubmit={save}>
          {KINDS.map((kind) => (
            <Field
              key={kind}
              name={kind}
              label={RULES[kind][0]}
              placeholder={RULES[kind][1]}
              defaultValue={org[kind].join(', ')}
            />
          ))}
        </Form>
      )}
      <Button
        look="outlined"
        onClick={() =>
          confirm(`Retire ${org.name}? Its members are signed out, and its history is kept.`) &&
          change(() => team.members.retireOrg(org))
        }
      >
        Retire {org.name}
      </Button>
    </section>
  );
}

function NewOrg(): ReactNode {
  const add = async ({ name = '' }: Record<string, string>): Promise<void> => {
    // Saving over one that is there would empty its lists.
    if (!(await team.session.me()).orgs.some((one) => one.name === name))
      await team.members.saveOrg({ name });
    location.assign(pageAddress({ org: name }));
  };
  return (
    <Form submit="Add an org" onSubmit={add}>
      <Field label="Name of a new org" name="name" required />
    </Form>
  );
}

function Audit(): ReactNode {
  const { value: entries } = useHistory(listAudit);
  return (
    <section>
      <h3 className="eyebrow">Audit log</h3>
      <Table
        label="Audit log"
        columns={['When', 'Who', 'What']}
        none="Nothing has been changed."
        rows={entries?.map(({ at, login, action, subject }) => [
          `${at} ${subject}`,
          moment(at),
          login,
          `${action} ${subject}`,
        ])}
      />
    </section>
  );
}
