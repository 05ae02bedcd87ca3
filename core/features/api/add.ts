// Loading this file adds the feature's steps, its settings and its part in a session.
import { ADD_ONS } from '../../engine/session/add-ons.ts';
import { addSettings } from '../../project/added-settings.ts';
import { API_SETTINGS } from './settings.ts';
import { addApiSteps } from './steps/add-steps.ts';

addApiSteps();
addSettings(API_SETTINGS);
ADD_ONS.set('api', {
  open: async (session, onExchange) =>
    new (await import('./run/api-session.ts')).ApiSession(session, onExchange),
  problems: async (scenarios, target) =>
    (await import('./check-suite.ts')).apiProblems(scenarios, target, true),
});
