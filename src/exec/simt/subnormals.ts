/**
 * Subnormals as a run treats them. The entry function sets the mode for all that it calls, as on the hardware.
 * LLVM leaves passes some room, which the trials of bisecting explore.
 */
import { isList, type Datum } from '../../compiler/ir/fold/datum.ts';
import { evaluatorFor, flushesSubnormals, isApproximate } from '../../compiler/ir/fold/evaluate.ts';
import { computableFormat, type Evaluator, type Operation } from '../../compiler/ir/fold/rule.ts';
import { Flag } from '../../compiler/ir/opcodes.ts';
import {
  SINGLES_FLUSHED,
  SUBNORMALS_KEPT,
  inheriting,
  isSameModes,
  mapFlushings,
  subnormalModes,
  type SubnormalModes,
} from '../../compiler/ir/subnormal-modes.ts';
import { FLOAT_LAYOUTS } from '../../compiler/support/float.ts';
import type { Site } from './behaviour.ts';

/** `make` gives the site's evaluator under other modes. */
export function withSubnormalLatitude(
  site: Site,
  evaluate: Evaluator,
  make: (operation: Operation) => Evaluator | undefined = evaluatorFor,
): Evaluator {
  const { latitude, subnormals } = site.dispatch;
  if (latitude?.varies !== 'rounding') return evaluate;
  const under = (modes: SubnormalModes): Evaluator => make({ ...site, subnormals: modes }) ?? evaluate;
  // The approximate instructions flush in every mode.
  const isLoose = (site.flags & Flag.afn) !== 0 || isApproximate(site.intrinsic ?? '');
  const strict =
    isLoose && !site.intrinsic?.endsWith('fmuladd')
      ? under({ ...subnormals, single: SINGLES_FLUSHED.single })
      : evaluate;
  const stated = inheriting(subnormalModes(site.inst.function), subnormals);
  if (!flushesSubnormals(site) && isSameModes(stated, subnormals)) return latitude.direction < 0 ? strict : evaluate;
  // A pass goes by what the function itself states, and need not flush a result.
  const lenient = under(mapFlushings(stated, (flushing, side) => (side === 'output' ? 'ieee' : flushing)));
  const exact = under(SUBNORMALS_KEPT);
  const mayKeepAll = site.opcode === 'atomicrmw' || site.opcode === 'fpext' || site.opcode === 'fptrunc';
  return (operands) => {
    if (latitude.direction === 0 ? latitude.random.chance(0.5) : latitude.direction < 0) return strict(operands);
    const kept = exact(operands);
    return mayKeepAll ? kept : passedOnOr(site, kept, lenient(operands), operands);
  };
}

/** An operation that only passes an operand on, as `x * 1.0` does, may be dropped along with its flushing. */
function passedOnOr(site: Site, kept: Datum, flushed: Datum, operands: readonly Datum[]): Datum {
  if (isList(kept) && isList(flushed)) {
    const elementsAt = (at: number): Datum[] => operands.map((operand) => (isList(operand) ? operand[at] : operand));
    return kept.map((element, at) => passedOnOr(site, element, flushed[at], elementsAt(at)));
  }
  const format = computableFormat(site.type);
  if (!format || typeof kept !== 'bigint' || site.intrinsic === 'llvm.canonicalize') return flushed;
  const { signMask } = FLOAT_LAYOUTS[format];
  return operands.includes(kept) || operands.includes(kept ^ signMask) ? kept : flushed;
}
