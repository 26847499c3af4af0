// What a function may hold: its instructions, types, attributes and control flow.

import { cycleInfo } from '../../../analysis/loops.ts';
import { ATTRIBUTES } from '../../../bitcode/codes.ts';
import type { AttributeList } from '../../../ir/attributes.ts';
import { calledFunction, isCallSite } from '../../../ir/calls.ts';
import type { Func } from '../../../ir/function.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Opcode } from '../../../ir/opcodes.ts';
import type { Identified } from '../../../ir/origin.ts';
import type { Type } from '../../../ir/types.ts';
import { printType } from '../../../text/printer.ts';
import { checkCall } from './operation-rules.ts';
import type { Subject } from './problems.ts';
import { checkValues } from './value-rules.ts';

// prettier-ignore
const NEVER: readonly Opcode[] = [
  'fneg', 'freeze', 'fence', 'ptrtoint', 'ptrtoaddr', 'inttoptr', 'va_arg', 'indirectbr', 'invoke', 'callbr', 'resume', 'landingpad',
  'catchswitch', 'catchret', 'catchpad', 'cleanupret', 'cleanuppad',
];
const LIBRARY_ONLY: readonly Opcode[] = ['insertvalue', 'unreachable'];
// prettier-ignore
const ATTACHMENTS = [
  'dbg', 'dx.controlflow.hints', 'dx.precise', 'dx.nonuniform', 'llvm.loop', 'tbaa', 'range', 'noalias', 'alias.scope',
];
const INT_WIDTHS = [1, 8, 16, 32, 64];
/** Vectors became values of their own in shader model 6.9. */
const FIRST_VECTOR_MINOR = 9;

export function checkFunction(fn: Func, subject: Subject): void {
  checkAttributes(fn.attributes, fn, subject);
  if (fn.isDeclaration) return;
  for (const inst of fn.instructions()) checkInstruction(inst, subject);
  for (const cycle of cycleInfo(fn).all) {
    if (!cycle.isReducible)
      subject.report(
        'this cycle has several entries, and DXIL needs reducible control flow; run fix-irreducible',
        cycle.header,
      );
    else if (!cycle.parent && cycle.exitBlocks().length === 0) subject.report('this loop has no way out', cycle.header);
  }
  const recursion = findRecursion(fn);
  if (recursion) subject.report(`@${fn.name} calls itself, and DXIL has no recursion`, recursion);
}

function checkInstruction(inst: Instruction, subject: Subject): void {
  const { shader, report } = subject;
  if (NEVER.includes(inst.opcode)) return report(`DXIL has no '${inst.opcode}'`, inst);
  if (LIBRARY_ONLY.includes(inst.opcode) && shader.stage !== 'library')
    return report(`DXIL allows '${inst.opcode}' only in a library`, inst);
  if (inst.is('alloca')) checkStoredType(inst.data.allocatedType, inst, subject);
  else checkType(inst.type, inst, subject);
  const foreign = inst.attachments.find(({ name }) => !ATTACHMENTS.includes(name));
  if (foreign) report(`DXIL has no use for the metadata !${foreign.name}`, inst);
  if (isCallSite(inst)) {
    checkAttributes(inst.data.attributes, inst, subject);
    checkCall(inst, subject);
  } else if (shader.stage !== 'library') {
    checkValues(inst, subject);
  }
}

/** The type of an alloca, or of a global with storage of its own. */
export function checkStoredType(type: Type, owner: Identified, subject: Subject): void {
  if (type.kind !== 'array') return checkType(type, owner, subject);
  if (type.element.kind !== 'array') return checkType(type.element, owner, subject);
  if (subject.shader.stage !== 'library')
    subject.report(`${printType(type)} has several dimensions, and DXIL's arrays have one`, owner);
}

function checkType(type: Type, owner: Identified, { shader, report }: Subject): void {
  const isForeign =
    (type.kind === 'int' && !INT_WIDTHS.includes(type.bits)) ||
    (type.kind === 'float' && !['half', 'float', 'double'].includes(type.format)) ||
    type.kind === 'target' ||
    type.kind === 'token';
  if (isForeign) report(`DXIL has no type ${printType(type)}`, owner);
  if (type.kind === 'vector' && shader.stage !== 'library' && shader.model.minor < FIRST_VECTOR_MINOR) {
    report(
      `${printType(type)} is a vector, and DXIL has only scalars before shader model 6.${FIRST_VECTOR_MINOR}`,
      owner,
    );
  }
}

function checkAttributes(list: AttributeList, owner: Identified, { report }: Subject): void {
  const foreign = [list.function, list.result, ...list.parameters]
    .flat()
    .find(({ name, quoted }) => !quoted && !ATTRIBUTES.includes(name));
  if (foreign) report(`DXIL has no attribute '${foreign.name}'; dxil-prepare removes it`, owner);
}

/** A call that leads back to `fn`. */
function findRecursion(fn: Func): Instruction | undefined {
  const reached = new Set([fn]);
  for (const caller of reached) {
    for (const inst of caller.instructions()) {
      const callee = calledFunction(inst);
      if (callee === fn) return inst;
      if (callee) reached.add(callee);
    }
  }
  return undefined;
}
