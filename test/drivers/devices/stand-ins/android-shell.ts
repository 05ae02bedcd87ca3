// The commands of an Android shell that Reins uses. Anything else is not found.
import { gzipSync } from 'node:zlib';
import { split } from 'shlex';
import { hierarchyOf, pressKey } from './android-server.ts';
import { APP_ID } from './phone.ts';
import { paint, pngOf } from './picture.ts';

export const SERVER = 'io.appium.uiautomator2.server';
const HELPER_IME = 'io.appium.settings/.AppiumIME';
const LAUNCH = '-a android.intent.action.MAIN -c android.intent.category.LAUNCHER';
const DECLARED = ['CAMERA', 'ACCESS_COARSE_LOCATION', 'POST_NOTIFICATIONS'].map(
  (name) => `android.permission.${name}`,
);

const failed = (err, code = 1) => ({ err: `${err}\n`, code });

/** Words that `sh` would do more with than pass on are a fault of the caller's. */
export function wordsOf(line) {
  const bare = line.replace(/'[^']*'|"'+"/g, '');
  if (/[$`\\"';&|<>()*?#~\n{}[\]]/.test(bare))
    throw new Error(`The shell would run part of this as code: ${line}`);
  return split(line);
}

/** Each gives its output, or `{ out, err, code }`, or undefined while it goes on. `io` is its process. */
export function shellCommands(phone) {
  const isInstalled = (name) => (name === APP_ID ? phone.isInstalled : phone.packages.has(name));
  const touch = ([x1, y1, x2, y2], timing) =>
    void phone.touch([
      { from: { x: +x1, y: +y1 }, to: { x: +x2, y: +y2 }, held: 0, rested: 0, ...timing },
    ]);

  const startActivity = (words) => {
    const value = (flag) => words[words.indexOf(flag) + 1];
    if (words.includes('-d')) {
      if (words.at(-1) !== APP_ID || !value('-d').startsWith('shop:'))
        return `Starting: Intent\nError: Activity not started, unable to resolve Intent { dat=${value('-d')} }\n`;
      phone.actions.push(`open ${value('-d')}`);
      phone.isInFront = true;
      return 'Starting: Intent\n';
    }
    const activity = phone.launchers.find((name) => value('-n') === `${APP_ID}/${name}`);
    if (!activity || !phone.isInstalled)
      return `Error type 3\nError: Activity class {${value('-n')}} does not exist.\n`;
    const env = {};
    for (let at = words.indexOf('-n') + 2; at < words.length; at += 3) {
      if (words[at] !== '--es' || at + 2 >= words.length)
        return failed(`java.lang.IllegalArgumentException: Unknown option: ${words[at]}`, 255);
      env[words[at + 1]] = words[at + 2];
    }
    // An activity that is running is only brought to the front.
    if (!phone.isRunning)
      phone.start({ env, activity, isFromLauncher: words.join(' ').includes(LAUNCH) });
    return 'Starting: Intent\nStatus: ok\nComplete\n';
  };

  return {
    getprop: ([name]) => {
      const all = {
        'ro.product.model': phone.model,
        'ro.build.version.sdk': phone.apiLevel,
        'sys.boot_completed': 1,
        ...phone.properties,
      };
      return name
        ? `${all[name] ?? ''}\n`
        : Object.entries(all)
            .map(([key, value]) => `[${key}]: [${value}]\n`)
            .join('');
    },
    pidof: ([name]) => (name === APP_ID && phone.isRunning ? `${phone.pid}\n` : { code: 1 }),
    [`cmd package query-activities --components ${LAUNCH}`]: ([name]) =>
      name === APP_ID && phone.isInstalled
        ? phone.launchers.map((activity) => `${APP_ID}/${activity}\n`).join('')
        : 'No activities found\n',
    'am start': startActivity,
    'am force-stop': ([name]) => {
      if (name === APP_ID) phone.stop();
      if (name === SERVER) phone.stopServer();
      return '';
    },
    'am broadcast -n io.appium.settings/.receivers.ClipboardReceiver -a io.appium.settings.clipboard.get':
      () =>
        `Broadcasting: Intent\nBroadcast completed: result=-1, data="${phone.ime === HELPER_IME ? Buffer.from(phone.clipboard).toString('base64') : ''}"\n`,
    'pm path': ([name]) =>
      isInstalled(name) ? `package:/data/app/${name}/base.apk\n` : { code: 1 },
    'pm list packages -3': () =>
      [APP_ID, ...phone.packages.keys()]
        .filter(isInstalled)
        .map((name) => `package:${name}\n`)
        .join(''),
    'pm clear': ([name]) => {
      if (!isInstalled(name)) return failed('Failed');
      Object.assign(phone, { data: {}, granted: new Set() }).stop();
      return 'Success\n';
    },
    'pm uninstall': ([name]) => {
      if (!isInstalled(name)) return { out: 'Failure [DELETE_FAILED_INTERNAL_ERROR]\n', code: 1 };
      if (name === APP_ID) Object.assign(phone, { isInstalled: false, data: {} }).stop();
      phone.packages.delete(name);
      return 'Success\n';
    },
    ...Object.fromEntries(
      ['grant', 'revoke'].map((verb) => [
        `pm ${verb}`,
        ([name, permission]) => {
          if (!DECLARED.includes(permission))
            return failed(
              `Exception occurred while executing '${verb}':\njava.lang.SecurityException: Package ${name} has not requested permission ${permission}\n\tat com.android.server`,
              255,
            );
          phone.granted[verb === 'grant' ? 'add' : 'delete'](permission);
          return '';
        },
      ]),
    ),
    'dumpsys package': ([name]) =>
      phone.packages.has(name)
        ? `Packages:\n    versionName=${phone.packages.get(name)}\n`
        : `Unable to find package: ${name}\n`,
    'dumpsys window policy': () =>
      `    KeyguardServiceDelegate\n      showing=${phone.isLocked}\n      inputRestricted=${phone.isLocked}\n`,
    'wm dismiss-keyguard': () => ((phone.isLocked &&= phone.isAsleep || phone.hasPin === true), ''),
    'dumpsys input_method': () => `  mShowRequested=false mInputShown=${phone.isKeyboardUp}\n`,
    'settings get secure default_input_method': () => `${phone.ime}\n`,
    'settings put system': ([name, value]) => {
      if (name === 'user_rotation') phone.isLandscape = value === '1';
      return '';
    },
    'ime enable': ([name]) =>
      isInstalled(name.split('/')[0])
        ? (phone.enabledImes.add(name), 'Input method enabled\n')
        : failed('Unknown input method', 255),
    'ime disable': ([name]) => (phone.enabledImes.delete(name), 'Input method disabled\n'),
    'ime set': ([name]) =>
      phone.enabledImes.has(name)
        ? ((phone.ime = name), 'Input method selected\n')
        : failed('Unknown input method', 255),
    // It does not follow the rotation.
    'wm size': () => `Physical size: ${phone.portrait.width}x${phone.portrait.height}\n`,
    'screencap -p': () => ({ out: pngOf(phone, 1) }),
    'sh -c': ([line]) => {
      if (line !== 'screencap 2>&1 | gzip -1') return failed(`sh: ${line}: not found`, 127);
      const { width, height, data } = paint(phone, 1);
      // Its size, the format RGBA_8888, and the colour space.
      const header = Buffer.from(new Uint32Array([width, height, 1, 1]).buffer);
      const warning = phone.isFoldable ? '[Warning] Multiple displays were found\n' : '';
      return { out: gzipSync(Buffer.concat([Buffer.from(warning), header, data]), { level: 1 }) };
    },
    'uiautomator dump /dev/tty': (_words, io) => {
      if (phone.isServing || phone.hasOtherClient) return { code: 137 };
      const fault = phone.dumpFault?.();
      if (fault) return `ERROR: ${fault}\n`;
      return `${io.hasTerminal ? hierarchyOf(phone, 'dump') : ''}UI hierchary dumped to: /dev/tty\n`;
    },
    'input tap': ([x, y]) => touch([x, y, x, y]) ?? '',
    'input swipe': (words) =>
      touch(
        words,
        words[0] === words[2] && words[1] === words[3]
          ? { held: +words[4] }
          : { rested: +words[4] > 1000 ? 100 : 0 },
      ) ?? '',
    'input draganddrop': (words) => touch(words, { held: 600 }) ?? '',
    'input keyevent': (codes) => (codes.forEach((code) => pressKey(phone, +code)), ''),
    'input keycombination': ([held, code]) => (
      pressKey(phone, +code, held === '113' ? 4096 : 0),
      ''
    ),
    'input text': ([text, more]) => {
      if (more !== undefined) return failed('Error: Invalid arguments for command: text');
      if (/[^ -~]/.test(text))
        return failed('java.lang.NullPointerException: Attempt to get length of null array', 255);
      phone.write(text.replaceAll('%s', ' '));
      return '';
    },
    'logcat -b crash -d -v raw': () =>
      `FATAL EXCEPTION: main\nProcess: ${APP_ID}, PID: 7\njava.lang.Error: long ago\n` +
      (phone.crash
        ? `FATAL EXCEPTION: main\nProcess: ${APP_ID}, PID: ${phone.pid}\n${phone.crash}\n\tat ${APP_ID}.Main.onClick\n`
        : ''),
    'logcat -b main,system,crash,events -v threadtime -T 1': (_words, io) => {
      const write = (text, { pid = phone.pid, isError = false } = {}) =>
        io.write(`04-09 07:05:00.123  ${pid}  ${pid} ${isError ? 'E' : 'I'} Shop    : ${text}\n`);
      phone.on('log', write);
      io.onHangUp(() => phone.off('log', write));
      io.write('--------- beginning of main\n');
    },
    screenrecord: (words, io) => {
      const [file, limit] = [words.at(-1), words[0] === '--time-limit' ? +words[1] : 180];
      if (phone.apiLevel < 34 && (limit < 1 || limit > 180))
        return failed(`Time limit ${limit}s outside acceptable range [1,180]`, 2);
      phone.videoLimit = limit || Infinity;
      phone.files.set(file, Buffer.from('unfinished'));
      phone.finishVideo = () => (phone.files.set(file, phone.video), io.exit(0));
    },
    'pkill -INT screenrecord': () => (phone.finishVideo?.(), ''),
    cat: ([file]) =>
      phone.files.has(file)
        ? { out: phone.files.get(file) }
        : failed(`cat: ${file}: No such file or directory`),
    'rm -f': ([file]) => (phone.files.delete(file), ''),
  };
}
