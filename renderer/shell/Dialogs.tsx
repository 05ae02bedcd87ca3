import type { ReactNode } from 'react';
import { GoalDialog } from '../ai/GoalDialog.tsx';
import { ModelDialog } from '../ai/ModelDialog.tsx';
import { Palette } from '../commands/Palette.tsx';
import { DumpDialog } from '../devices/DumpPage.tsx';
import { ExportDialog } from '../export/ExportDialog.tsx';
import { PANES } from '../features.ts';
import { RenameDialog, SaveDialog } from '../flow/NameDialogs.tsx';
import { ComponentDialog, SignInDialog } from '../flow/ToolDialogs.tsx';
import { ColumnDialog, NewColumnDialog, UniqueDialog } from '../flow/ValueDialogs.tsx';
import { ContainsDialog } from '../inspector/ContainsDialog.tsx';
import { StabilityDialog } from '../lab/StabilityDialog.tsx';
import { PartyDialog } from '../mirror/Parties.tsx';
import { ImportDialog } from '../runs/Import.tsx';
import { FolderDialog } from '../start/FolderDialog.tsx';
import { TargetDialog } from '../start/TargetDialog.tsx';
import { useStudio } from '../state/studio.ts';
import { type DialogName, useView } from '../state/view.ts';
import { ConnectDialog } from '../team/ConnectDialog.tsx';
import { PromptDialog } from './PromptDialog.tsx';

const DIALOGS: Record<DialogName, ReactNode> = {
  palette: <Palette />,
  save: <SaveDialog />,
  rename: <RenameDialog />,
  column: <ColumnDialog />,
  newColumn: <NewColumnDialog />,
  contains: <ContainsDialog />,
  unique: <UniqueDialog />,
  component: <ComponentDialog />,
  signIn: <SignInDialog />,
  party: <PartyDialog />,
  export: <ExportDialog />,
  import: <ImportDialog />,
  importTests: PANES.ImportTestsDialog && <PANES.ImportTestsDialog />,
  dump: <DumpDialog />,
  stability: <StabilityDialog />,
  goal: <GoalDialog />,
  model: <ModelDialog />,
  team: <ConnectDialog />,
  folder: <FolderDialog />,
  editTarget: <TargetDialog />,
  addTarget: <TargetDialog isNew />,
};

export function Dialogs(): ReactNode {
  const dialog = useView((view) => view.dialog);
  const prompt = useStudio((state) => state.prompt);
  return (
    <>
      {dialog && DIALOGS[dialog]}
      {prompt && <PromptDialog key={JSON.stringify(prompt)} prompt={prompt} />}
    </>
  );
}
