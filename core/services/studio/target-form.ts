// A target as the Studio's form shows it, and the settings that the form changes.
import { requireAddress } from '../../project/config/address.ts';
import { isDevice } from '../../project/config/device-settings.ts';
import { portablePath } from '../../base/files.ts';
import type { SettingName } from '../../project/config/settings.ts';
import type { Target } from '../../project/target.ts';
import { UserError } from '../../base/errors.ts';
import { SIZE_TEXT } from '../../language/scenario/settings.ts';
import { accessFormOf } from './access-form.ts';
import { BLANK_FORM, type TargetForm } from './calls/state.ts';

type Field = Exclude<keyof TargetForm, 'access'>;

export function formOf(target: Target): TargetForm {
  const { name, platform, root, url, server, idAttribute, browser, device } = target;
  const { emulate, viewport } = browser;
  return {
    name,
    platform,
    appId: device.appId,
    appPath: device.path === undefined ? '' : portablePath(root, device.path),
    url,
    serverCommand: server?.cmd ?? '',
    idAttribute,
    screen: emulate === 'desktop' ? `${viewport.width}x${viewport.height}` : emulate,
    access: accessFormOf(target),
  };
}

/** Undefined takes a setting away. */
export function changedSettings(
  typed: TargetForm,
  current = BLANK_FORM,
): Partial<Record<SettingName, string | undefined>> {
  const form = isDevice(typed.platform) ? typed : { ...typed, url: requireAddress(typed.url) };
  const values: ReturnType<typeof changedSettings> = {};
  const given = (field: Field): string => form[field].trim() || BLANK_FORM[field];
  const take = (field: Field, name: SettingName): void => {
    if (given(field) !== current[field]) values[name] = form[field].trim() || undefined;
  };
  if (isDevice(form.platform)) {
    if (given('appId') === '')
      throw new UserError(
        "A device's target needs the id of its app.",
        'one such as org.example.shop',
      );
    take('appId', 'app.id');
    take('appPath', 'app.path');
    return values;
  }
  take('url', 'app.url');
  take('idAttribute', 'app.idAttribute');
  take('serverCommand', 'services.server.cmd');
  if (given('screen') !== current.screen) {
    const isSize = SIZE_TEXT.test(given('screen'));
    values['runsOn.browser.emulate'] = isSize ? undefined : given('screen');
    if (isSize) values['runsOn.browser.viewport'] = given('screen');
  }
  return values;
}
