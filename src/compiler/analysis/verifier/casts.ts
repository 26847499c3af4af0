import type { CastOpcode } from '../../ir/opcodes.ts';
import { addressSpaceOf, scalarCount, scalarOf, withScalar, type Type } from '../../ir/types.ts';
import { printType } from '../../text/printer.ts';
import type { Problem } from './problems.ts';

interface Rule {
  readonly from: Type['kind'];
  readonly to: Type['kind'];
  /** The sign of the change in width, if that matters. */
  readonly growth?: 1 | -1;
  readonly purpose: string;
}

const INT_TO_FLOAT: Rule = { from: 'int', to: 'float', purpose: 'turns an integer into a float' };
const FLOAT_TO_INT: Rule = { from: 'float', to: 'int', purpose: 'turns a float into an integer' };
const POINTER_TO_INT: Rule = { from: 'pointer', to: 'int', purpose: 'turns a pointer into an integer' };
const WIDEN_INT: Rule = { from: 'int', to: 'int', growth: 1, purpose: 'makes an integer wider' };

const RULES: Readonly<Record<Exclude<CastOpcode, 'bitcast'>, Rule>> = {
  trunc: { from: 'int', to: 'int', growth: -1, purpose: 'makes an integer narrower' },
  zext: WIDEN_INT,
  sext: WIDEN_INT,
  fptrunc: { from: 'float', to: 'float', growth: -1, purpose: 'makes a float narrower' },
  fpext: { from: 'float', to: 'float', growth: 1, purpose: 'makes a float wider' },
  fptoui: FLOAT_TO_INT,
  fptosi: FLOAT_TO_INT,
  uitofp: INT_TO_FLOAT,
  sitofp: INT_TO_FLOAT,
  ptrtoint: POINTER_TO_INT,
  ptrtoaddr: POINTER_TO_INT,
  inttoptr: { from: 'int', to: 'pointer', purpose: 'turns an integer into a pointer' },
  addrspacecast: { from: 'pointer', to: 'pointer', purpose: "changes a pointer's address space" },
};

const REGISTER_BITS: Partial<Record<Type['kind'], number>> = { x86_mmx: 64, x86_amx: 8192 };

function widthOf(type: Type): number {
  if (type.kind === 'vector') return type.length * widthOf(type.element);
  return 'bits' in type ? type.bits : (REGISTER_BITS[type.kind] ?? 0);
}

function isBitcast(from: Type, to: Type): boolean {
  const space = addressSpaceOf(from);
  if (space !== undefined) return space === addressSpaceOf(to) && scalarCount(from) === scalarCount(to);
  return widthOf(from) > 0 ? widthOf(from) === widthOf(to) : from === to && from.kind === 'target';
}

function follows(rule: Rule, from: Type, to: Type): boolean {
  const source = scalarOf(from);
  const target = scalarOf(to);
  if (source.kind !== rule.from || target.kind !== rule.to) return false;
  if (source.kind === 'pointer' && target.kind === 'pointer') return source.addressSpace !== target.addressSpace;
  return rule.growth === undefined || Math.sign(widthOf(target) - widthOf(source)) === rule.growth;
}

export function castProblem(opcode: CastOpcode, from: Type, to: Type): Problem {
  let purpose: string;
  if (opcode === 'bitcast') {
    if (isBitcast(from, to)) return undefined;
    purpose = 'keeps the size of numbers and vectors, and the address space of pointers';
  } else if (!follows(RULES[opcode], from, to)) purpose = RULES[opcode].purpose;
  else if (withScalar(from, scalarOf(to)) !== to) purpose = 'keeps the number of elements';
  else return undefined;
  return `'${opcode}' ${purpose}, so it cannot go from ${printType(from)} to ${printType(to)}`;
}
