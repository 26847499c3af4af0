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
import { scanModule } from '../diff/scan.ts';
import { listText, type TextListing } from '../diff/text-listing.ts';
import { EMPTY_LISTING, type StepListing, type Steps } from '../steps.ts';
import { divergenceOf, viewListing, type Divergence } from './listing.ts';

export function listingAt(steps: Steps, { step, function: name }: Place): Answer<Listing> {
  const found = name === null ? wholeListing(steps, step) : steps.listing(step, name);
  return isUnavailable(found) ? found : viewListing(found, divergenceAt(steps, step, name, found));
}

export function diffAt(steps: Steps, { step, base, function: name }: Comparison): Answer<Diff> {
  const earlier = base ?? precedingStep(steps, step);
  const pair = name === null ? compareWhole(steps, earlier, step) : steps.compare(earlier, step, name);
  if (isUnavailable(pair)) return pair;
  const [before, after] = pair;
  return {
    before: viewListing(before),
    after: viewListing(after, divergenceAt(steps, step, name, after)),
    rows: diffRows(before.listing, after.listing),
  };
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
function precedingStep({ summaries }: Steps, step: number): number {
  let earlier = step - 1;
  while (earlier > 0 && summaries[earlier]?.kind === 'absent') earlier--;
  return Math.max(0, earlier);
}

function divergenceAt(steps: Steps, step: number, name: string | null, shown: StepListing): Divergence | undefined {
  if (name === null || shown.kind !== 'ir' || shown.listing.blocks.length === 0) return undefined;
  const fn = functionAt(steps, step, name);
  return isUnavailable(fn) ? undefined : divergenceOf(fn, shown.listing);
}

function wholeListing(
  steps: Steps,
  step: number,
  earlier?: TextListing,
): Answer<StepListing & { listing: TextListing }> {
  const whole = steps.wholeText(step);
  if (isUnavailable(whole)) return whole;
  const language = whole.kind === 'assembly' ? 'asm' : whole.kind === 'machine' ? 'mir' : 'llvm';
  const comparable = earlier?.language === language ? earlier : undefined;
  return { kind: whole.kind, listing: listText(scanModule(whole.text, language), comparable) };
}

function compareWhole(steps: Steps, base: number, step: number): Answer<readonly [StepListing, StepListing]> {
  const before = wholeListing(steps, base);
  const after = wholeListing(steps, step, isUnavailable(before) ? undefined : before.listing);
  if (isUnavailable(after)) return after;
  return [isUnavailable(before) ? { kind: after.kind, listing: EMPTY_LISTING } : before, after];
}
