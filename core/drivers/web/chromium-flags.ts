/** Chromium reads only the last `--disable-features`, so ours repeats Playwright's. A test compares them. */
const OFF_IN_PLAYWRIGHT = [
  'AimEnabled',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'msEdgeUpdateLaunchServicesPreferredVersion',
  'msForceBrowserSignIn',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'SuppressFullscreenFromUnfocusedView',
  'TcpPortRandomizationWin',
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

export const CHROMIUM_FLAGS = [
  '--disable-background-networking',
  // A window and a headless page must lay out and scroll alike, or a recording would not replay.
  '--hide-scrollbars',
  '--disable-smooth-scrolling',
  `--disable-features=${[...OFF_IN_PLAYWRIGHT, ...UNUSED].join()}`,
];
