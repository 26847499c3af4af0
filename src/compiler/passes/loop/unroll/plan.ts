// Whether, and how far, to unroll a loop. Sizes are in instructions.

import { locationOf } from '../../../analysis/address.ts';
import { codeSize } from '../../../analysis/code-size.ts';
import { countedTests, type Exit, type ExitTest, regularExits, simulateTrips } from '../../../analysis/induction.ts';
import { underlyingObject } from '../../../ir/addressing.ts';
import { Builder } from '../../../ir/builder.ts';
import { canDuplicate, isConvergent } from '../../../ir/effects.ts';
import { isOp } from '../../../ir/instruction.ts';
import { findLoopProperty } from '../../../ir/loop-metadata.ts';
import type { MetadataNode } from '../../../ir/metadata.ts';
import { numberParameter, type PassContext } from '../../../pass/pass.ts';
import { fitsUnsigned } from '../../../support/integer.ts';
import { buildPassCount, hasConstantBounds } from '../trip-count.ts';
import { type ClosedLoop, instructionsIn } from '../visit-loops.ts';
import type { KnownExit } from './copies.ts';

export type Plan =
  | { readonly kind: 'keep'; readonly why: string }
  | { readonly kind: 'full'; readonly exit: Exit; readonly trips: number }
  | { readonly kind: 'partial'; readonly factor: number; readonly leaves?: KnownExit }
  | { readonly kind: 'runtime'; readonly factor: number; readonly test: ExitTest };

export const FULL_UNROLL_MAX = 'full-unroll-max=';

const FULL_BUDGET = 300;
/** Constant indices let `sroa` keep a private array in registers, which is worth much more code. */
const PRIVATE_ARRAY_BUDGET = 2000;
const PRAGMA_BUDGET = 16_384;
const PARTIAL_BUDGET = 150;
const DEFAULT_FACTORS = [8, 4, 2];
/** The comparison and the branch, which the copies do without. */
const OVERHEAD = 2;

interface Pragma {
  readonly forbids: boolean;
  readonly wantsFull: boolean;
  readonly wantsAny: boolean;
  readonly factor: number | undefined;
  readonly forbidsRemainder: boolean;
}

export function planUnrolling(closed: ClosedLoop, context: PassContext): Plan {
  const pragma = readPragma(closed.latch.terminator.attachment('llvm.loop'));
  if (pragma.forbids) return { kind: 'keep', why: 'its metadata says not to' };
  if (!instructionsIn(closed.blocks).every(canDuplicate)) return { kind: 'keep', why: 'its body must not be copied' };

  const size = Math.max(1, codeSize(closed.blocks) - OVERHEAD);
  const affordable = Math.floor(budgetFor(closed, pragma) / size);
  const maxTrips = Math.min(affordable, pragma.factor ?? numberParameter(context, FULL_UNROLL_MAX) ?? Infinity);
  const full = planFull(closed, Math.max(1, maxTrips));
  if (full) return full;

  const factor = pragma.factor ?? DEFAULT_FACTORS.find((each) => each * size <= PARTIAL_BUDGET);
  const fits = factor !== undefined && factor * size <= PRAGMA_BUDGET;
  const partial = fits ? planPartial(closed, factor, pragma, context) : undefined;
  if (partial) return partial;
  if (pragma.wantsFull)
    context.warn(`could not unroll ${closed.title} in full, as its metadata asks`, closed.loop.header);
  return { kind: 'keep', why: `it is not known to end within ${maxTrips} iterations, the most that its size allows` };
}

function readPragma(loopId: MetadataNode | undefined): Pragma {
  const has = (name: string): boolean => findLoopProperty(loopId, `llvm.loop.${name}`) !== undefined;
  const count = findLoopProperty(loopId, 'llvm.loop.unroll.count')?.operands[1];
  const factor = count?.kind === 'value' && count.value.kind === 'int' ? Number(count.value.value) : undefined;
  const wantsAny = has('unroll.enable') || factor !== undefined;
  const wantsFull = has('unroll.full');
  const isUnwanted = has('disable_nonforced') && !wantsAny && !wantsFull;
  return {
    forbids: has('unroll.disable') || isUnwanted || (factor !== undefined && factor < 2),
    wantsFull,
    wantsAny,
    factor,
    forbidsRemainder: has('unroll.runtime.disable'),
  };
}

function budgetFor({ loop, blocks }: ClosedLoop, pragma: Pragma): number {
  if (pragma.wantsFull || pragma.wantsAny) return PRAGMA_BUDGET;
  const indexesPrivateArray = instructionsIn(blocks).some((inst) => {
    const location = locationOf(inst);
    if (!location || !isOp(underlyingObject(location.base), 'alloca')) return false;
    return [...location.terms.keys()].some((index) => !loop.isInvariant(index));
  });
  return indexesPrivateArray && loop.children.length === 0 ? PRIVATE_ARRAY_BUDGET : FULL_BUDGET;
}

/** By the exit that is taken soonest. The others keep their tests. */
function planFull(closed: ClosedLoop, maxTrips: number): Plan | undefined {
  let best: { exit: Exit; trips: number } | undefined;
  for (const exit of regularExits(closed, closed.dominators)) {
    const trips = simulateTrips(closed, exit, best ? best.trips - 1 : maxTrips);
    if (trips) best = { exit, trips };
  }
  return best && { kind: 'full', ...best };
}

function planPartial(closed: ClosedLoop, factor: number, pragma: Pragma, context: PassContext): Plan | undefined {
  const isAskedFor = (parameter: string): boolean =>
    pragma.wantsAny ||
    (context.parameters.findLast((given) => given.endsWith(parameter)) === parameter &&
      closed.loop.children.length === 0);
  const tests = countedTests(closed, closed.dominators);

  const fixed = tests.find(hasConstantBounds);
  const passes = fixed && buildPassCount(Builder.before(closed.preheader.terminator), fixed);
  if (fixed && passes?.kind === 'int') {
    const leaves = { exit: fixed.exit, copy: Number(passes.value % BigInt(factor)) };
    return isAskedFor('partial') ? { kind: 'partial', factor, leaves } : undefined;
  }

  // Lanes with different counts would do the same iteration in different loops, and so miss one another.
  const mayAddLoop = !pragma.forbidsRemainder && !instructionsIn(closed.blocks).some(isConvergent);
  const test = tests.find(({ induction }) => fitsUnsigned(induction.step.type.bits, BigInt(factor)));
  if (test && mayAddLoop && isAskedFor('runtime')) return { kind: 'runtime', factor, test };
  return pragma.factor ? { kind: 'partial', factor } : undefined;
}
