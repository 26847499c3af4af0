/**
 * Passes move the fields of a struct apart, and spread those of a constant buffer over rows. So in a front end's IR, an
 * index past the end of a field has no one meaning, and gives a pointer that is poison.
 */
import { asGep, underlyingObject } from '../../../compiler/ir/addressing.ts';
import { POISON } from '../../../compiler/ir/fold/datum.ts';
import type { Evaluator } from '../../../compiler/ir/fold/rule.ts';
import { hasDeclaredLists } from '../../../compiler/ir/shader/metadata.ts';
import { memberCount, memberType } from '../../../compiler/ir/types.ts';
import type { Site } from '../behaviour.ts';
import type { IndexBound } from '../columns/memory-loops.ts';
import { pureEvaluator } from '../globals.ts';

/** Of a GEP's variable indices into parts of an object. */
export function indexBounds({ inst, dispatch }: Site): IndexBound[] {
  const gep = hasDeclaredLists(dispatch.module) ? asGep(inst) : undefined;
  if (!gep) return [];
  // Past the end of a whole variable, the access itself reports what it missed.
  const object = underlyingObject(inst);
  const isWhole =
    gep.base === object &&
    (object.kind === 'variable' || (object.kind === 'instruction' && object.opcode === 'alloca'));
  const bounds: IndexBound[] = [];
  let type = gep.sourceType;
  gep.indices.slice(1).forEach((index, at) => {
    if (index.kind !== 'int' && !(isWhole && at === 0))
      bounds.push({ operand: at + 2, length: BigInt(memberCount(type)) });
    type = memberType(type, index.kind === 'int' ? Number(index.value) : 0) ?? type;
  });
  return bounds;
}

/** Undefined unless the site is a GEP that has such an index. */
export function boundedGep(site: Site): Evaluator | undefined {
  const bounds = indexBounds(site);
  const evaluate = bounds.length > 0 ? pureEvaluator(site.inst, site, site.dispatch.spaces) : undefined;
  if (!evaluate) return undefined;
  return (operands) => {
    const overruns = bounds.some(({ operand, length }) => {
      const index = operands[operand];
      return typeof index === 'bigint' && length > 0n && index >= length;
    });
    return overruns ? POISON : evaluate(operands);
  };
}
