// Where the features that a build may leave out have their panes.
import type { ComponentType } from 'react';
import { addApiSteps } from '../core/features/api/steps/add-steps.ts';
import { FRAMEWORKS } from '../core/features/convert/studio/calls.ts';
import type { RequestName } from '../core/services/studio/calls/state.ts';
import { OperationsPage } from './api/OperationsPage.tsx';
import { RequestActions } from './api/RequestActions.tsx';
import { GeneratedCode } from './convert/GeneratedCode.tsx';
import { importDropped } from './convert/import-tests.ts';
import { ImportTestsDialog } from './convert/ImportTestsDialog.tsx';

interface Panes {
  ApiPage?: ComponentType;
  RequestActions?: ComponentType<{ entry: RequestName }>;
  /** More formats in the Export dialog. */
  code?: { formats: Record<string, string>; View: ComponentType<{ format: string }> };
  /** Takes the test files that are dropped on the window. */
  importTests?: (files: File[]) => Promise<void>;
  ImportTestsDialog?: ComponentType;
}

addApiSteps();

export const PANES: Panes = {
  ApiPage: OperationsPage,
  RequestActions,
  code: { formats: FRAMEWORKS, View: GeneratedCode },
  importTests: importDropped,
  ImportTestsDialog,
};
