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
import { pureEvaluator } from '../globals.ts';

/** Undefined unless the site is a GEP with a variable index into a part of an object. */
export function boundedGep(site: Site): Evaluator | undefined {
  const { inst, dispatch } = site;
  const gep = hasDeclaredLists(dispatch.module) ? asGep(inst) : undefined;
  if (!gep) return undefined;
  // Past the end of a whole variable, the access itself reports what it missed.
  const object = underlyingObject(inst);
  const isWhole =
    gep.base === object &&
    (object.kind === 'variable' || (object.kind === 'instruction' && object.opcode === 'alloca'));
  const bounds: { operand: number; length: bigint }[] = [];
  let type = gep.sourceType;
  gep.indices.slice(1).forEach((index, at) => {
    if (index.kind !== 'int' && !(isWhole && at === 0))
      bounds.push({ operand: at + 2, length: BigInt(memberCount(type)) });
    type = memberType(type, index.kind === 'int' ? Number(index.value) : 0) ?? type;
  });
  const evaluate = bounds.length > 0 ? pureEvaluator(inst, site, dispatch.spaces) : undefined;
  if (!evaluate) return undefined;
  return (operands) => {
    const overruns = bounds.some(({ operand, length }) => {
      const index = operands[operand];
      return typeof index === 'bigint' && length > 0n && index >= length;
    });
    return overruns ? POISON : evaluate(operands);
  };
}
