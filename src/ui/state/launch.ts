/** The inputs that Run and Bisect share. */
import { bisect } from './bisect.ts';
import { notify, notifyProblem } from './notices.ts';
import { useSession } from './session.ts';
import { useStepBudget } from './step-budget.ts';
import { updateWorkspace, useWorkspace } from './workspace.ts';

const SNIFFED_BYTES = 4096;
/** Not a parse, so that a launch with a mistake in it still reaches the editor that names the mistake. */
const LAUNCH_START = /^\s*\{[^]*"(?:kernel|args|resources|workgroups|workgroupSize|expect|draw|madeUp)"\s*:/;

/** Null makes up the inputs. A bisection is run again, since its verdicts held only for the old ones. */
export function setLaunch(launch: string | null): void {
  updateWorkspace({ launch, unappliedLaunch: null, wave: 0 });
  setStepBudget(null);
}

/** Null leaves it to the launch. */
export function setStepBudget(budget: number | null): void {
  useStepBudget.setState(budget, true);
  if (useSession.getState().bisection) void bisect();
}

/** Among several files, only a `.json` is looked into. */
export async function findLaunch(files: readonly File[]): Promise<File | undefined> {
  for (const file of files.filter(({ name }) => files.length === 1 || name.endsWith('.json'))) {
    if (LAUNCH_START.test(await file.slice(0, SNIFFED_BYTES).text())) return file;
  }
  return undefined;
}

export async function openLaunch(file: File): Promise<void> {
  const { openings } = useSession.getState();
  const text = await file.text().catch(() => null);
  if (text === null) notifyProblem(`Could not read ${file.name}.`);
  else if (openings === useSession.getState().openings) {
    replaceLaunch(text, `Run and Bisect now take their inputs from ${file.name}.`);
  }
}

/** Offers to undo, since the launch that it replaces may have been typed. */
export function replaceLaunch(launch: string | null, announcement: string): void {
  const { launch: previous, unappliedLaunch } = useWorkspace.getState();
  const undo = (): void => {
    setLaunch(previous);
    updateWorkspace({ unappliedLaunch });
  };
  setLaunch(launch);
  notify({ tone: 'done', text: announcement, action: { label: 'Undo', run: undo } });
}
