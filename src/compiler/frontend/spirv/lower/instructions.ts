// Lowers one instruction that is neither a call nor a part of the control flow.

import { TRUE } from '../../../ir/constants.ts';
import { I1, VOID } from '../../../ir/types.ts';
import { printType } from '../../../text/print/types.ts';
import { GLSL_INSTRUCTIONS } from '../enumerations.ts';
import { SpirvInstruction } from '../instruction.ts';
import { ARITHMETIC } from './arithmetic.ts';
import { COMPOSITES } from './composites.ts';
import { GLSL_STD } from './glsl-std.ts';
import { IMAGES } from './images.ts';
import { MATRICES } from './matrices.ts';
import { MEMORY } from './memory.ts';
import { isOperand, type Operand } from './operands.ts';
import type { Lowering, Lowerings, Site } from './site.ts';
import { SUBGROUPS } from './subgroups.ts';
import { SYNCHRONISATION } from './synchronisation.ts';

export function discard(site: Site): void {
  site.program.requireFragment(site.inst);
  site.out.call('dx.discard', VOID, [TRUE]);
}

function extended(site: Site): ReturnType<Lowering> {
  const { inst, program } = site;
  const [set, name] = [program.source.setOf(inst), inst.token(1)];
  if (set !== 'GLSL.std.450') site.refuse(`Reconverge lacks the extended instructions of ${set}`, 0);
  const op = GLSL_INSTRUCTIONS.get(Number(name.text)) ?? name.text;
  if (!Object.hasOwn(GLSL_STD, op)) site.refuse(`${set} has no instruction ${op}`, 1);
  return GLSL_STD[op](
    site.within(new SpirvInstruction(op, name, inst.result, inst.resultType, inst.operands.slice(2))),
  );
}

const LOWERINGS: Lowerings = {
  ...ARITHMETIC,
  ...COMPOSITES,
  ...MATRICES,
  ...MEMORY,
  ...IMAGES,
  ...SUBGROUPS,
  ...SYNCHRONISATION,
  ExtInst: extended,
  DemoteToHelperInvocation: discard,
  IsHelperInvocation: (site) => site.builtin('isHelperLane', I1, []),
};

/** Undefined if it has no result. */
export function lowerInstruction(site: Site): Operand | undefined {
  const { inst } = site;
  if (!Object.hasOwn(LOWERINGS, inst.op)) site.refuse(`Reconverge cannot compile ${inst.opcode.text} here`);
  const rounding = site.program.source.decoration('FPRoundingMode', inst.id);
  if (rounding && rounding.word(0) !== 'RTE') rounding.refuse('Reconverge rounds only to the nearest even number');
  const lowered = LOWERINGS[inst.op](site);
  if (!lowered || !inst.result) return undefined;
  if (isOperand(lowered) && lowered.kind !== 'data') return lowered;
  const value = lowered.kind === 'data' ? lowered.value : lowered;
  if (value.type !== site.type.ir)
    inst.refuse(`this gives ${printType(value.type)}, which is not ${site.type.id}`, inst.resultType);
  return { kind: 'data', type: site.type, value };
}
