export const styled = (...paths) =>
  paths.map((path) => `<link rel=stylesheet href=${path}>`).join('');
export const scripts = (...paths) => paths.map((path) => `<script src=${path}></script>`).join('');
export const json = JSON.stringify;

export const JQUERY = scripts('/jquery-3/dist/jquery.min.js');
export const JQUERY_2 = scripts('/jquery-2/dist/jquery.min.js');
export const JQUERY_UI = JQUERY + scripts('/jquery-ui-1/jquery-ui.min.js');
export const FONT_AWESOME = styled('/font-awesome-4/css/font-awesome.min.css');

/** It needs jQuery before it. */
export const bootstrap = (major) =>
  styled(`/bootstrap-${major}/dist/css/bootstrap.min.css`) +
  scripts(`/bootstrap-${major}/dist/js/bootstrap${major > 3 ? '.bundle' : ''}.min.js`);
