import type { ReactNode } from 'react';
import type { Me } from '../../core/hosts/team/page-calls.ts';
import logo from '../../resources/icon.svg';
import { team } from '../host/host.ts';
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
