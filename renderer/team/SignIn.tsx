import type { ReactNode } from 'react';
import { pageAddress } from '../../core/hosts/team/addresses.ts';
import type { Me } from '../../core/hosts/team/page-calls.ts';
import logo from '../../resources/icon.svg';
import { chosenOrg, team } from '../host/host.ts';
import { act } from '../state/calls.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { Form } from './parts.tsx';

export function SignIn({ way }: { way: Me['signIn'] }): ReactNode {
  return (
    <main className="sign-in">
      <img src={logo} alt="" width={48} height={48} />
      <h1>Sign in to Reins</h1>
      {way === 'github' ? (
        <a
          className="button primary"
          href={`/auth/github?then=${encodeURIComponent(location.href)}`}
        >
          Sign in with GitHub
        </a>
      ) : (
        <Form submit="Sign in" onSubmit={({ token = '' }) => team.session.signIn({ token })}>
          <Field
            label="Token"
            name="token"
            type="password"
            hint="The one that the server was started with."
            required
          />
        </Form>
      )}
    </main>
  );
}

export const signOut = (): Promise<void> => team.session.signOut().then(() => location.reload());

export function NoAccess({ me: { login, orgs, signIn } }: { me: Me }): ReactNode {
  return (
    <main className="sign-in">
      <h1>No access</h1>
      <p>
        {login} is in no org {chosenOrg} here. Ask an admin to add you.
      </p>
      {orgs.map(({ name }) => (
        <a key={name} className="button primary" href={pageAddress({ org: name })}>
          Go to {name}
        </a>
      ))}
      {signIn !== 'none' && (
        <Button look="outlined" onClick={() => act(signOut)}>
          Sign out
        </Button>
      )}
    </main>
  );
}
