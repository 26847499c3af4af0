/** Chooses what a bisection runs. With nothing to say which kernel is meant, that is every one. */
import { reachableFrom } from '../../compiler/graph/orders.ts';
import { listedFunctions } from '../../compiler/ir/constructors.ts';
import type { Func } from '../../compiler/ir/function.ts';
import { globalsUsedBy } from '../../compiler/ir/global-references.ts';
import type { Global } from '../../compiler/ir/globals.ts';
import { snapshotName } from '../../compiler/pass/snapshot.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import type { Launch } from '../../exec/launch/launch.ts';
import { entryCandidates, isEntryPoint } from '../../exec/simt/entry.ts';
import { isUnavailable } from '../../protocol/index.ts';
import { asClause } from '../refusals.ts';
import { launchForSteps } from '../run/launches.ts';
import type { Steps } from '../steps.ts';

export interface Choice {
  readonly launch?: Launch;
  /** The only function to run, unless the launch names one. */
  readonly kernel?: string;
  /** The function that the user is looking at. It is run if nothing else would reach it. */
  readonly onShow?: string;
  /** In place of the launch's. */
  readonly stepBudget?: number;
}

export interface Subjects {
  readonly launches: readonly Launch[];
  /** Why some code that should have been run has no launch. */
  readonly obstacles: readonly string[];
  /** The kernels that the user's choice left out. */
  readonly leftOut: readonly string[];
}

/** What the steps hold, by name. */
interface Survey {
  readonly entries: readonly string[];
  /** The entries, and all that they may call. */
  readonly reached: ReadonlySet<string>;
  /** For each function that no step has as valid IR, the reason. */
  readonly unread: ReadonlyMap<string, string>;
}

const NO_IR = 'no step holds a whole function to run';

/** Throws an `InputError` if the user's launch or kernel does not suit the program. */
export function subjectsOf(steps: Steps, { launch, kernel, onShow, stepBudget }: Choice): Subjects {
  const { entries, reached, unread } = survey(steps);
  const obstacles = [...unread].map(([name, reason]) => `@${name} was not run, because ${reason}`);
  if (entries.length === 0) return { launches: [], obstacles: [obstacles.at(0) ?? NO_IR], leftOut: [] };

  const launchOf = (name: string | undefined): Launch => {
    const settled = launchForSteps(steps, { launch, kernel: name || undefined });
    return { ...settled, stepBudget: stepBudget ?? settled.stepBudget };
  };
  const isAside = onShow !== undefined && !reached.has(onShow) && !unread.has(onShow);
  if (launch || kernel !== undefined) {
    const isOnShowMeant = isAside || entries.length > 1;
    const chosen = launchOf(kernel ?? (isOnShowMeant ? onShow : entries[0]));
    return { launches: [chosen], obstacles: [], leftOut: entries.filter((name) => name !== (chosen.kernel ?? '')) };
  }

  const launches = [...entries, ...(isAside ? [onShow] : [])].flatMap((name) => {
    try {
      return [launchOf(name)];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      obstacles.push(`@${name} was not run, because ${error.message}`);
      return [];
    }
  });
  return { launches, obstacles, leftOut: [] };
}

/** A function, the constructors that run before it, and every function that those may call. */
export function functionsReached(entry: Func): Func[] {
  const reached = reachableFrom<Global>([entry, ...listedFunctions(entry.module, 'llvm.global_ctors')], (global) => [
    ...globalsUsedBy(global),
  ]);
  return [...reached].filter((global) => global.kind === 'function');
}

/** A dump may print one function after another, so no one step need hold them all. */
function survey(steps: Steps): Survey {
  const unread = new Map(steps.functionNames().map((name) => [name, 'no step holds it as IR']));
  const candidates = new Map<string, { readonly isEntryPoint: boolean; readonly reaches: readonly string[] }>();
  for (const { index, changes } of steps.summaries) {
    const newcomers = changes.filter((name) => unread.has(name));
    if (index > 0 && newcomers.length === 0) continue;
    const module = steps.module(index);
    if (isUnavailable(module)) {
      if (steps.summaries[index].kind === 'ir') {
        for (const name of index > 0 ? newcomers : unread.keys()) unread.set(name, asClause(module.unavailable));
      }
      continue;
    }
    const isFirstRead = candidates.size === 0;
    for (const fn of entryCandidates(module)) {
      if (!isFirstRead && (!unread.has(fn.name) || (fn.hasLocalLinkage && !isEntryPoint(fn)))) continue;
      candidates.set(fn.name, {
        isEntryPoint: isEntryPoint(fn),
        reaches: functionsReached(fn).map(({ name }) => name),
      });
    }
    for (const fn of module.definitions()) unread.delete(snapshotName(fn));
    // A dump knows an unnamed function by its number.
    for (const name of unread.keys()) if (/^\d+$/.test(name)) unread.delete(name);
  }

  const all = [...candidates];
  const callees = new Set(all.flatMap(([name, { reaches }]) => reaches.filter((callee) => callee !== name)));
  const choices = [all.filter(([, each]) => each.isEntryPoint), all.filter(([name]) => !callees.has(name)), all];
  const chosen = choices.find((choice) => choice.length > 0) ?? [];
  return {
    entries: chosen.map(([name]) => name),
    reached: new Set(chosen.flatMap(([, { reaches }]) => reaches)),
    unread,
  };
}
