/** Sizes, then devices by the names that `runsOn.browser.emulate` takes. */
export const SCREEN_PRESETS = [
  '1280x720',
  '1440x900',
  '1920x1080',
  '1024x768',
  'iPhone 15',
  'iPhone SE',
  'Pixel 7',
  'iPad Mini',
];
