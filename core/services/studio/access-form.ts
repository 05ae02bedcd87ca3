// The part of a target's form that gets Reins into a staging site.
import path from 'node:path';
import { UserError } from '../../base/errors.ts';
import { isInside, portablePath } from '../../base/files.ts';
import { secretToken, tokensIn } from '../../language/steps/schema/tokens.ts';
import type { SettingName } from '../../project/config/settings.ts';
import type { Target } from '../../project/target.ts';
import { type AccessForm, BLANK_ACCESS } from './calls/access.ts';
import { resolveFolder } from './locations.ts';

export function accessFormOf({ root, access, clientCertificate: files = {} }: Target): AccessForm {
  const { headers, basicAuth, proxy } = access;
  const shown = (file?: string): string => (file ? pathFrom(root, file) : '');
  return {
    ...BLANK_ACCESS,
    ignoreHttpsErrors: access.ignoreHttpsErrors,
    headers: linesOf(headers),
    username: basicAuth?.username ?? '',
    password: basicAuth?.password ?? '',
    certificate: shown(files.pfx ?? files.cert),
    key: shown(files.key),
    passphrase: access.certificatePassphrase ?? '',
    proxy: proxy?.server ?? '',
    proxyUsername: proxy?.username ?? '',
    proxyPassword: proxy?.password ?? '',
  };
}

function pathFrom(root: string, file: string): string {
  return isInside(root, file) ? portablePath(root, file) : file;
}

function linesOf(headers: Record<string, string>): string {
  return Object.entries(headers)
    .map(([name, value]) => `${name}: ${value}`)
    .join('\n');
}

function headersIn(text: string): Record<string, string> {
  const entries = text.split(/\r?\n/).flatMap((line, at) => {
    if (line.trim() === '') return [];
    const [, name, value = ''] = /^\s*([\w!#$%&'*+.^`|~-]+)\s*:(.*)$/.exec(line) ?? [];
    if (name) return [[name, value.trim()] as const];
    throw new UserError(`Line ${at + 1} of the headers is no header.`, 'X-Preview: its value');
  });
  return Object.fromEntries(entries);
}

export interface AccessChange {
  /** Undefined takes a setting away. */
  settings: Partial<Record<SettingName, unknown>>;
  /** What was typed for the secrets that the settings now name. */
  secrets: Map<string, string>;
}

/** A credential that is newly typed stays out of the config, which names a secret in its place. */
export function accessChange(typed: AccessForm, target: Target): AccessChange {
  const [current, { root, access }] = [accessFormOf(target), target];
  const { settings, secrets }: AccessChange = { settings: {}, secrets: new Map() };
  const differs = (...fields: (keyof AccessForm)[]): boolean =>
    fields.some((field) => typed[field] !== current[field]);
  const hidden = (value: string, before: string | undefined, purpose: string): string => {
    if (value === '' || value === before || tokensIn(value).length > 0) return value;
    const name = `${target.name}_${purpose}`
      .toUpperCase()
      .replace(/[^A-Z\d]+/g, '_')
      .replace(/^\d/, '_$&');
    secrets.set(name, value);
    return secretToken(name);
  };
  const fileAt = (given: string): string | undefined => {
    const name = given.trim();
    return name
      ? pathFrom(root, name.startsWith('~') ? resolveFolder(name) : path.resolve(root, name))
      : undefined;
  };

  if (differs('ignoreHttpsErrors')) settings['app.ignoreHttpsErrors'] = typed.ignoreHttpsErrors;
  if (differs('headers')) {
    const headers = Object.entries(headersIn(typed.headers)).map(([name, value]) => [
      name,
      typed.headersAreSecret ? hidden(value, access.headers[name], name) : value,
    ]);
    settings['app.headers'] = headers.length > 0 ? Object.fromEntries(headers) : undefined;
  }
  if (differs('username', 'password')) {
    const [username, password] = [
      typed.username.trim(),
      hidden(typed.password, current.password, 'basic auth'),
    ];
    settings['app.basicAuth'] = username || password ? { username, password } : undefined;
  }
  if (differs('certificate', 'key')) {
    const [file, key] = [fileAt(typed.certificate), fileAt(typed.key)];
    const isBundle = /\.(p12|pfx)$/i.test(file ?? '');
    if (key && (!file || isBundle))
      throw new UserError('A key file goes with a client certificate in PEM form.');
    settings['app.clientCertificate.pfx'] = isBundle ? file : undefined;
    settings['app.clientCertificate.cert'] = isBundle ? undefined : file;
    settings['app.clientCertificate.key'] = key;
  }
  if (differs('passphrase'))
    settings['app.clientCertificate.passphrase'] =
      hidden(typed.passphrase, current.passphrase, 'passphrase') || undefined;
  if (differs('proxy', 'proxyUsername', 'proxyPassword')) {
    const server = typed.proxy.trim();
    if (server.includes('@'))
      throw new UserError(
        "The proxy's address holds a user.",
        'its own fields for the user and the password',
      );
    const parts = Object.entries({
      server,
      bypass: access.proxy?.bypass,
      username: typed.proxyUsername.trim(),
      password: server && hidden(typed.proxyPassword, current.proxyPassword, 'proxy password'),
    }).filter(([, value]) => value);
    settings['app.proxy'] = server ? Object.fromEntries(parts) : undefined;
  }
  return { settings, secrets };
}
