// Turns a module with typed pointers into one with opaque pointers, in place, so that every id and source span
// survives.

import { isCallSite, intrinsicBaseName } from '../../../ir/calls.ts';
import * as constants from '../../../ir/constants.ts';
import type { Constant } from '../../../ir/constants.ts';
import type { Func } from '../../../ir/function.ts';
import { isGlobal } from '../../../ir/globals.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Module } from '../../../ir/module.ts';
import { arrayType, functionType, pointerType, structType, vectorType } from '../../../ir/types.ts';
import type { FunctionType, Type } from '../../../ir/types.ts';
import { requirePlainPointers } from '../plain-pointers.ts';

export function makePointersOpaque(module: Module): void {
  requirePlainPointers(module);
  module.dialect = 'opaque';
  for (const struct of module.structs) struct.fields = struct.fields.map(opaqueType);
  for (const global of module.globals()) global.type = opaqueType(global.type);
  for (const variable of module.variables) {
    variable.valueType = opaqueType(variable.valueType);
    variable.initializer &&= opaqueConstant(variable.initializer);
  }
  for (const alias of module.aliases) {
    alias.valueType = opaqueType(alias.valueType);
    alias.target &&= opaqueConstant(alias.target);
  }
  for (const fn of module.functions) convertFunction(fn);
  module.touch();
}

function convertFunction(fn: Func): void {
  fn.functionType = opaqueSignature(fn.functionType);
  for (const argument of fn.arguments) argument.type = opaqueType(argument.type);
  for (const inst of fn.instructions()) convertInstruction(inst);
  for (const inst of fn.instructions()) {
    const isIdle = inst.opcode === 'bitcast' && inst.operand(0).type === inst.type && inst.operand(0) !== inst;
    if (isIdle) inst.replaceWith(inst.operand(0));
  }
  const name = intrinsicBaseName(fn) && fn.name.replace(/(\.p\d+)\w*/g, '$1');
  if (name && name !== fn.name) fn.module.rename(fn, name);
  fn.touch();
}

function convertInstruction(inst: Instruction): void {
  inst.type = opaqueType(inst.type);
  for (const { value, index } of inst.operandUses) {
    if (constants.isConstant(value)) inst.setOperand(index, opaqueConstant(value));
  }
  if (inst.is('alloca')) inst.update({ allocatedType: opaqueType(inst.data.allocatedType) });
  if (inst.is('getelementptr')) inst.update({ sourceType: opaqueType(inst.data.sourceType) });
  if (isCallSite(inst)) inst.update({ functionType: opaqueSignature(inst.data.functionType) });
}

function opaqueSignature({ result, parameters, variadic }: FunctionType): FunctionType {
  return functionType(opaqueType(result), parameters.map(opaqueType), variadic);
}

function opaqueType(type: Type): Type {
  switch (type.kind) {
    case 'pointer':
      return pointerType(type.addressSpace);
    case 'vector':
      return vectorType(opaqueType(type.element), type.length, type.scalable);
    case 'array':
      return arrayType(opaqueType(type.element), type.length);
    case 'struct':
      return type.name === undefined ? structType(type.fields.map(opaqueType), type.packed) : type;
    case 'function':
      return opaqueSignature(type);
    default:
      return type;
  }
}

function opaqueConstant(constant: Constant): Constant {
  if (isGlobal(constant)) return constant;
  const type = opaqueType(constant.type);
  const parts = constants.constantParts(constant).map(opaqueConstant);
  switch (constant.kind) {
    case 'zero':
      return constants.zeroConstant(type);
    case 'undef':
      return constants.undefConstant(type);
    case 'poison':
      return constants.poisonConstant(type);
    case 'aggregate':
      return constants.aggregateConstant(type, parts);
    case 'expression': {
      if (constant.opcode === 'bitcast' && parts[0].type === type) return parts[0];
      const sourceType = constant.details.sourceType && opaqueType(constant.details.sourceType);
      return constants.constantExpression(constant.opcode, type, parts, { ...constant.details, sourceType });
    }
    default:
      return constant;
  }
}
