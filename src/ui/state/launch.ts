/** The inputs that Run and Bisect share. */
import { bisect } from './bisect.ts';
import { notify } from './notices.ts';
import { useSession } from './session.ts';
import { useStepBudget } from './step-budget.ts';
import { updateWorkspace, useWorkspace } from './workspace.ts';

const SNIFFED_BYTES = 4096;
/** Not a parse, so that a launch with a mistake in it still reaches the editor that names the mistake. */
const LAUNCH_START = /^\s*\{[^]*"(?:kernel|args|resources|workgroups|workgroupSize|expect)"\s*:/;

/** Null makes up the inputs. A bisection is run again, since its verdicts held only for the old ones. */
export function setLaunch(launch: string | null): void {
  updateWorkspace({ launch, wave: 0 });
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
  const previous = useWorkspace.getState().launch;
  setLaunch(await file.text());
  notify({
    tone: 'done',
    text: `Run and Bisect now take their inputs from ${file.name}.`,
    action: { label: 'Undo', run: () => setLaunch(previous) },
  });
}
