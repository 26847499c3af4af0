/** The listing and diff queries, for one function or the whole program, on any steps. */
import { snapshotName } from '../../compiler/pass/snapshot.ts';
import type { Func } from '../../compiler/ir/function.ts';
import {
  isUnavailable,
  type Answer,
  type Comparison,
  type Diff,
  type Listing,
  type Place,
} from '../../protocol/index.ts';
import { diffRows } from '../diff/align.ts';
import { firstFunctionOf } from '../first-function.ts';
import { type StepListing, type Steps } from '../steps.ts';
import { divergenceOf, viewListing, type Divergence } from './listing.ts';
import { diffModules, moduleListing, type Compared } from './module-diff.ts';

export function listingAt(steps: Steps, { step, function: name }: Place): Answer<Listing> {
  const found = name === null ? moduleListing(steps, step) : steps.listing(step, name);
  return isUnavailable(found) ? found : viewListing(found, divergenceAt(steps, step, name, found));
}

export function diffAt(steps: Steps, { step, base, function: name }: Comparison): Answer<Diff> {
  const earlier = base ?? precedingStep(steps, step);
  const compared = name === null ? diffModules(steps, earlier, step) : diffFunctions(steps, earlier, step, name);
  if (isUnavailable(compared)) return compared;
  const { before, after, rows } = compared;
  return { before: viewListing(before), after: viewListing(after, divergenceAt(steps, step, name, after)), rows };
}

/** For a compile that is still running, so it does without what would take a replay. */
export function earlyDiffAt(steps: Steps, { step, function: wanted }: Place): Answer<Diff> {
  const names = steps.summaries.at(step)?.changes ?? [];
  const name = [wanted, firstFunctionOf(steps)].find((each) => each && names.includes(each)) ?? names.at(0);
  const compared = diffFunctions(
    steps,
    precedingStep(steps, step),
    step,
    name ?? wanted ?? firstFunctionOf(steps) ?? '',
  );
  if (isUnavailable(compared)) return compared;
  return { before: viewListing(compared.before), after: viewListing(compared.after), rows: compared.rows };
}

function diffFunctions(steps: Steps, base: number, step: number, name: string): Answer<Compared> {
  const pair = steps.compare(base, step, name);
  if (isUnavailable(pair)) return pair;
  const [before, after] = pair;
  return { before, after, rows: diffRows(before.listing, after.listing) };
}

/** The live function at an IR step. It holds only until the next query. */
export function functionAt(steps: Steps, step: number, name: string): Answer<Func> {
  const module = steps.module(step);
  if (isUnavailable(module)) return module;
  return (
    module.definitions().find((fn) => snapshotName(fn) === name) ?? {
      unavailable: `@${name} has no body at this step.`,
    }
  );
}

/** The nearest earlier step that has something to show. The input is compared with itself. */
export function precedingStep({ summaries }: Steps, step: number): number {
  let earlier = step - 1;
  while (earlier > 0 && summaries[earlier]?.kind === 'absent') earlier--;
  return Math.max(0, earlier);
}

function divergenceAt(steps: Steps, step: number, name: string | null, shown: StepListing): Divergence | undefined {
  if (name === null || shown.kind !== 'ir' || shown.listing.blocks.length === 0) return undefined;
  const fn = functionAt(steps, step, name);
  return isUnavailable(fn) ? undefined : divergenceOf(fn, shown.listing);
}
