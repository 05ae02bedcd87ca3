// Builds the app that shows the conformance suite's widgets, with the platform's own tools and no project file.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { APP_ID } from '../stand-ins/phone.ts';

function buildApk(folder) {
  const sdk = process.env.ANDROID_HOME;
  if (!sdk) throw new Error('Set ANDROID_HOME to an Android SDK with build tools and a platform.');
  const newest = (kind) =>
    join(
      sdk,
      kind,
      readdirSync(join(sdk, kind))
        .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
        .at(-1),
    );
  const run = (command, ...args) => execFileSync(command, args, { cwd: folder, stdio: 'inherit' });
  const [tools, platform] = [newest('build-tools'), join(newest('platforms'), 'android.jar')];
  const source = join(import.meta.dirname, 'android');

  run('javac', '--release', '8', '-cp', platform, '-d', 'classes', join(source, 'Widgets.java'));
  const classes = readdirSync(join(folder, 'classes'), { recursive: true }).filter((file) =>
    file.endsWith('.class'),
  );
  run(
    join(tools, 'd8'),
    '--lib',
    platform,
    '--min-api',
    '26',
    ...classes.map((file) => join('classes', file)),
  );
  run(
    join(tools, 'aapt2'),
    'link',
    '-I',
    platform,
    '--manifest',
    join(source, 'AndroidManifest.xml'),
    '-o',
    'bare.apk',
  );
  run(join(tools, 'aapt'), 'add', 'bare.apk', 'classes.dex');
  run(join(tools, 'zipalign'), '4', 'bare.apk', 'widgets.apk');
  run(
    'keytool',
    '-genkeypair',
    '-keystore',
    'key.p12',
    '-storepass',
    'widgets',
    '-keyalg',
    'RSA',
    '-dname',
    'CN=Widgets',
  );
  run(
    join(tools, 'apksigner'),
    'sign',
    '--ks',
    'key.p12',
    '--ks-pass',
    'pass:widgets',
    'widgets.apk',
  );
  return join(folder, 'widgets.apk');
}

function buildBundle(folder) {
  const bundle = join(folder, 'Widgets.app');
  const target = `${process.arch === 'arm64' ? 'arm64' : 'x86_64'}-apple-ios15.0-simulator`;
  const info = {
    CFBundleIdentifier: APP_ID,
    CFBundleExecutable: 'Widgets',
    CFBundleName: 'Widgets',
    CFBundleVersion: '1',
    CFBundleShortVersionString: '1',
    UILaunchScreen: {},
  };
  const run = (command, ...args) => execFileSync(command, args, { cwd: bundle, stdio: 'inherit' });
  mkdirSync(bundle);
  writeFileSync(join(bundle, 'Info.plist'), JSON.stringify(info));
  run('plutil', '-convert', 'xml1', 'Info.plist');
  run(
    'xcrun',
    '--sdk',
    'iphonesimulator',
    'swiftc',
    '-parse-as-library',
    '-target',
    target,
    join(import.meta.dirname, 'Widgets.swift'),
    '-o',
    'Widgets',
  );
  return bundle;
}

export const BUILDERS = { android: buildApk, ios: buildBundle };
