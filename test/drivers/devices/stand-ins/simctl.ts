// The subcommands of `xcrun simctl` that Reins uses, with their errors as Xcode prints them.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { APP_ID } from './phone.ts';

// prettier-ignore
const SERVICES = ['all', 'calendar', 'camera', 'contacts-limited', 'contacts', 'location', 'location-always', 'photos-add', 'photos', 'media-library', 'microphone', 'motion', 'reminders', 'siri'];
const BARS = {
  '--time': /./,
  '--batteryLevel': /^(\d\d?|100)$/,
  '--batteryState': /^(charging|charged|discharging)$/,
  '--cellularBars': /^[0-4]$/,
  '--wifiBars': /^[0-3]$/,
};

function fail(code, text) {
  throw Object.assign(
    new Error(
      `An error was encountered processing the command (domain=com.apple.CoreSimulator.SimError, code=${code}):\n${text}`,
    ),
    { code },
  );
}

function listed(simulators) {
  const runtimeOf = ({ version }) =>
    `com.apple.CoreSimulator.SimRuntime.iOS-${version.replace('.', '-')}`;
  const entries = [...Map.groupBy(simulators, runtimeOf)].map(([runtime, all]) => [
    runtime,
    all.map(({ udid, name, isBooted }) => ({
      udid,
      name,
      isAvailable: true,
      state: isBooted ? 'Booted' : 'Shutdown',
    })),
  ]);
  const watch = { udid: 'A-WATCH', name: 'Apple Watch', state: 'Booted' };
  return JSON.stringify({
    devices: {
      ...Object.fromEntries(entries),
      'com.apple.CoreSimulator.SimRuntime.watchOS-11-0': [watch],
    },
  });
}

function streamLog(phone, options, io) {
  const value = (flag) => (options.includes(flag) ? options[options.indexOf(flag) + 1] : undefined);
  phone.logPredicates.push(value('--predicate'));
  const write = (text, { pid = phone.pid, isError = false, at = '07:05:00.123' } = {}) =>
    io.write(
      value('--style') === 'ndjson'
        ? `${JSON.stringify({ eventType: 'logEvent', eventMessage: text, timestamp: `2031-04-09 ${at}000+0900` })}\n`
        : `2031-04-09 ${at} ${isError ? 'E ' : 'Df'} Shop[${pid}:1a2b] ${text}\n`,
    );
  phone.on('log', write);
  io.onHangUp(() => phone.off('log', write));
  io.write(
    value('--predicate')
      ? `Filtering the log data using "${value('--predicate')}"\n`
      : 'Timestamp               Ty Process[PID:TID]\n',
  );
}

/** Gives the output, or undefined while it goes on. */
export function simctl(simulators, [verb, ...words], io) {
  if ([verb, ...words].join(' ') === 'list devices available -j') return listed(simulators);
  const restarts = words[0] === '--terminate-running-process';
  const [udid, ...args] = restarts ? words.slice(1) : words;
  const phone = simulators.find((one) => one.udid === udid);
  if (!phone) throw Object.assign(new Error(`Invalid device: ${udid}`), { code: 148 });
  phone.calls.push(`$ ${verb}`);
  if (verb === 'bootstatus' && args[0] === '-b') {
    phone.isBooted = true;
    return 'Device already booted, nothing to do.\n';
  }
  if (verb === 'erase') {
    if (phone.isBooted) fail(149, 'Unable to erase contents and settings in current state: Booted');
    Object.assign(phone, { isInstalled: false, data: {}, clipboard: '' });
    return '';
  }
  if (!phone.isBooted) fail(149, 'Unable to lookup in current state: Shutdown');
  const isOurs = (id) => id === APP_ID && phone.isInstalled;
  const act = (action) => phone.actions.push(action) && '';
  const commands = {
    shutdown: () => phone.shutDown() ?? '',
    install: ([bundle]) =>
      existsSync(join(bundle, 'Info.plist'))
        ? Object.assign(phone, { isInstalled: true }) && ''
        : fail(
            22,
            'Failed to install the requested application\nThe bundle identifier of the application could not be determined.',
          ),
    uninstall: () => Object.assign(phone, { isInstalled: false, data: {} }).stop() ?? '',
    get_app_container: ([id]) =>
      isOurs(id)
        ? '/Shop.app\n'
        : fail(2, 'The operation couldn’t be completed. No such file or directory'),
    listapps: () =>
      `{\n${['com.apple.Maps', APP_ID].map((id) => `    "${id}" = {\n        CFBundleIdentifier = "${id}";\n    };\n`).join('')}}\n`,
    launch([id, ...launchArgs]) {
      if (id === 'com.apple.springboard') return ((phone.isInFront = false), `${id}: 60\n`);
      if (!isOurs(id)) fail(4, `Simulator device failed to launch ${id}.`);
      const env = Object.entries(io.env).flatMap(([name, value]) =>
        name.startsWith('SIMCTL_CHILD_') ? [[name.slice(13), value]] : [],
      );
      if (restarts || !phone.isRunning)
        phone.start({ env: Object.fromEntries(env), args: launchArgs });
      phone.isInFront = true;
      return `${id}: ${phone.pid}\n`;
    },
    terminate: () =>
      phone.isRunning ? (phone.stop() ?? '') : fail(3, 'found nothing to terminate'),
    openurl: ([url]) =>
      url.startsWith('shop:')
        ? act(`open ${url}`)
        : fail(194, `Simulator device failed to open ${url}.`),
    privacy([action, service, id]) {
      if (!['grant', 'revoke'].includes(action) || !SERVICES.includes(service) || id !== APP_ID)
        fail(1, 'Failed to set access\nOperation not permitted');
      phone.granted[action === 'grant' ? 'add' : 'delete'](service);
      return '';
    },
    location: ([action, place]) =>
      action === 'set' && /^-?[\d.]+,-?[\d.]+$/.test(place)
        ? act(`location ${place}`)
        : fail(22, 'Invalid latitude,longitude pair'),
    pbcopy: () =>
      phone.busyPasteboards-- > 0
        ? fail(60, 'Operation timed out')
        : ((phone.clipboard = io.input), ''),
    pbpaste: () => phone.clipboard,
    push: ([id, file]) =>
      isOurs(id) && file === '-' && JSON.parse(io.input).aps
        ? act(`push ${io.input}`)
        : fail(22, 'Notification payload is missing the "aps" key'),
    keychain: ([action]) =>
      action === 'reset' ? act('keychain reset') : fail(22, 'Unknown action'),
    status_bar([action, ...flags]) {
      const isValid =
        action === 'clear' ||
        (flags.length > 0 &&
          flags.every((flag, at) => at % 2 === 1 || BARS[flag]?.test(flags[at + 1])));
      return isValid
        ? act(['status bar', action, ...flags].join(' '))
        : fail(22, 'Invalid argument');
    },
    spawn: ([tool, action, ...options]) =>
      tool === 'log' && action === 'stream'
        ? streamLog(phone, options, io)
        : fail(2, 'No such file'),
    io([action, codec, file]) {
      if (action !== 'recordVideo' || codec !== '--codec=h264' || existsSync(file))
        fail(17, 'cannot save recorded video output');
      io.onInterrupt(() => (writeFileSync(file, phone.video), io.exit(0)));
      io.write('Recording started\n', 'err');
    },
  };
  if (!commands[verb])
    throw Object.assign(new Error(`Unrecognized subcommand: ${verb}`), { code: 1 });
  return commands[verb](args);
}
