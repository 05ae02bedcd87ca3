import { type ReactNode, useId } from 'react';
import type { AccessForm } from '../../core/services/studio/calls/access.ts';
import { Field } from '../ui/Field.tsx';

interface Props {
  value: AccessForm;
  isOpen: boolean;
  onChange: (value: AccessForm) => void;
  onToggle: (isOpen: boolean) => void;
}

type TextKey = {
  [Key in keyof AccessForm]: AccessForm[Key] extends string ? Key : never;
}[keyof AccessForm];

export function AccessFields({ value, isOpen, onChange, onToggle }: Props): ReactNode {
  const id = useId();
  const field = (key: TextKey, label: string, placeholder?: string): ReactNode => (
    <Field
      label={label}
      placeholder={placeholder}
      type={/pass/i.test(key) && !value[key].startsWith('${') ? 'password' : 'text'}
      value={value[key]}
      onChange={(event) => onChange({ ...value, [key]: event.target.value })}
    />
  );
  const box = (key: 'ignoreHttpsErrors' | 'headersAreSecret', label: string): ReactNode => (
    <label className="row">
      <input
        type="checkbox"
        checked={value[key]}
        onChange={(event) => onChange({ ...value, [key]: event.target.checked })}
      />
      {label}
    </label>
  );

  return (
    <details
      className="access"
      open={isOpen}
      onToggle={(event) => onToggle(event.currentTarget.open)}
    >
      <summary>Staging site: certificates, headers, proxy</summary>
      {isOpen && (
        <div>
          {box('ignoreHttpsErrors', 'Accept a certificate that is not trusted')}
          <div className="field">
            <label htmlFor={id}>Headers, one on each line</label>
            <textarea
              id={id}
              rows={2}
              spellCheck={false}
              placeholder="X-Preview: its value"
              value={value.headers}
              onChange={(event) => onChange({ ...value, headers: event.target.value })}
            />
            {box('headersAreSecret', 'Their values are secret')}
          </div>
          {field('certificate', 'Client certificate', 'Path of a .p12, .pfx or .pem file')}
          <div className="beside">
            {field('key', 'Key file', 'If it is separate')}
            {field('passphrase', 'Passphrase')}
          </div>
          <div className="beside">
            {field('username', 'Basic auth user')}
            {field('password', 'Basic auth password')}
          </div>
          {field('proxy', 'Proxy', 'http://proxy.example.com:3128')}
          {value.proxy && (
            <div className="beside">
              {field('proxyUsername', 'Proxy user')}
              {field('proxyPassword', 'Proxy password')}
            </div>
          )}
          <small className="muted">
            Passwords and secret values stay in memory. The config only names them.
          </small>
        </div>
      )}
    </details>
  );
}
