// Reins starts Chromium itself, with what Playwright would pass. A test compares the two.
// prettier-ignore
const FOR_AUTOMATION = [
  '--allow-pre-commit-input', '--disable-back-forward-cache', '--disable-background-networking',
  '--disable-background-timer-throttling', '--disable-backgrounding-occluded-windows',
  '--disable-breakpad', '--disable-component-extensions-with-background-pages',
  '--disable-component-update', '--disable-default-apps', '--disable-dev-shm-usage',
  '--disable-edgeupdater', '--disable-extensions', '--disable-field-trial-config',
  '--disable-hang-monitor', '--disable-infobars', '--disable-ipc-flooding-protection',
  '--disable-popup-blocking', '--disable-prompt-on-repost', '--disable-renderer-backgrounding',
  '--disable-search-engine-choice-screen', '--disable-stack-profiler', '--disable-sync',
  '--disable-updater-scheduler', '--do-not-de-elevate', '--edge-skip-compat-layer-relaunch',
  '--enable-features=CDPScreenshotNewSurface,SkipListAccountsWithoutGaiaCookies',
  '--enable-unsafe-swiftshader', '--force-color-profile=srgb', '--metrics-recording-only',
  '--no-default-browser-check', '--no-first-run', '--no-sandbox', '--no-service-autorun',
  '--no-startup-window', '--optimization-guide-performance-class=8', '--password-store=basic',
  '--remote-debugging-pipe', '--unsafely-disable-devtools-self-xss-warnings', '--use-mock-keychain',
];

const HEADLESS = [
  '--headless',
  '--mute-audio',
  '--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
];

// prettier-ignore
const OFF_FOR_AUTOMATION = [
  'AimEnabled', 'AvoidCorsURLLoaderRestartOnRedirect', 'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose', 'HttpsFirstBalancedModeAutoEnable', 'HttpsUpgrades',
  'LensOverlay', 'MediaRouter', 'msEdgeUpdateLaunchServicesPreferredVersion',
  'msForceBrowserSignIn', 'NetworkTimeServiceQuerying', 'OptimizationHints', 'PaintHolding',
  'PreconnectToSearch', 'SuppressFullscreenFromUnfocusedView', 'TcpPortRandomizationWin',
  'ThirdPartyStoragePartitioning',
];

/** Each context would start processes for an address bar that nobody sees, and one to spare. */
const UNUSED = [
  'PreloadTopChromeWebUI',
  'SpareRendererForSitePerProcess',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  'WebUIOmniboxPopup',
];

/** With it, each document of a site builds its compositor anew. */
const NEW_VIEW_FOR_EACH_PAGE = 'RenderDocument';

const FOR_V8 = [
  // Most pages of a test are gone before optimising their scripts has paid.
  '--invocation-count-for-maglev=20000',
  // Without it, Chromium 156 and 161 can crash a page that is being recorded, as they collect garbage.
  '--no-reclaim-unmodified-wrappers',
];

export function chromiumFlags(headless: boolean): string[] {
  return [
    ...FOR_AUTOMATION,
    ...(headless ? HEADLESS : []),
    // A window and a headless page must lay out and scroll alike, or a recording would not replay.
    '--hide-scrollbars',
    '--disable-smooth-scrolling',
    // The headless shell would otherwise let another site's frame hang the page.
    '--site-per-process',
    `--js-flags=${FOR_V8.join(' ')}`,
    `--disable-features=${[...OFF_FOR_AUTOMATION, ...UNUSED, NEW_VIEW_FOR_EACH_PAGE].join()}`,
  ];
}
