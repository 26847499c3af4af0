// Makes `dx.op` calls, after checking them against the table of operations.

import { functionAttributes, NO_ATTRIBUTES, type AttributeList } from '../../../../ir/attributes.ts';
import { Builder } from '../../../../ir/builder.ts';
import { mangleType } from '../../../../ir/calls.ts';
import { i32Constant, undefConstant } from '../../../../ir/constants.ts';
import type { Module } from '../../../../ir/module.ts';
import { F16, F32, F64, functionType, I1, I16, I32, I64, namedStructType, PTR } from '../../../../ir/types.ts';
import type { StructType, Type } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { printType } from '../../../../text/print/types.ts';
import { operationNamed, type DxilEffect, type DxilOperation } from '../../operations.ts';
import { entryStage, readTriple, requiredStage } from '../../../../ir/shader/triple.ts';
import { refuse, type Call } from '../intrinsic-calls.ts';
import { memberTypes } from '../../../../ir/fold/datum.ts';
import { hasDeclaredLists } from '../../../../ir/shader/metadata.ts';

const OVERLOAD_TYPES: Readonly<Record<string, Type>> = { h: F16, f: F32, d: F64, 1: I1, w: I16, i: I32, l: I64 };

const CALL_ATTRIBUTES: Partial<Record<DxilEffect, AttributeList>> = {
  readnone: functionAttributes('memory(none)'),
  readonly: functionAttributes('memory(read)'),
  noduplicate: functionAttributes('noduplicate'),
};

/** Where LLVM's messages name an operation otherwise than DXC does. */
// prettier-ignore
const LLVM_NAMES: Readonly<Record<string, string | undefined>> = {
  FAbs: 'Abs', Acos: 'ACos', Asin: 'ASin', Atan: 'ATan', Hcos: 'HCos', Hsin: 'HSin', Htan: 'HTan', Exp: 'Exp2',
  Frc: 'Frac', Log: 'Log2', Rsqrt: 'RSqrt', Round_ne: 'Round', Round_ni: 'Floor', Round_pi: 'Ceil', Round_z: 'Trunc',
  Bfrev: 'Rbits', Countbits: 'CountBits', IMax: 'SMax', IMin: 'SMin',
};

/** Raw buffers got their 64-bit overloads in shader model 6.3. */
export const WIDE_RAW_ACCESS_MINOR = 3;

/** `%dx.types.<name>`, defined now if the module lacks it. */
export function dxilStruct(module: Module, name: string, fields: readonly Type[]): StructType {
  const fullName = `dx.types.${name}`;
  let struct = module.structs.find((each) => each.name === fullName);
  if (!struct) {
    struct = Object.assign(namedStructType(fullName), { fields, opaque: false });
    module.structs.push(struct);
    module.touch();
  }
  return struct;
}

/** What an operation returns for an intrinsic's `type`: where it names a struct, that holds the members or lanes. */
export function resultType(module: Module, type: Type, struct: string | undefined): Type {
  return struct ? dxilStruct(module, struct, memberTypes(type)) : type;
}

export function handleType(module: Module): StructType {
  return dxilStruct(module, 'Handle', [PTR]);
}

/** Why an operation cannot be made: as the rest of a sentence about it, and in the words that LLVM's tests expect. */
interface Obstacle {
  readonly plainly: string;
  readonly asInLlvm: string;
}

/** Builds in front of the intrinsic call that is being lowered, and reports problems there. */
export class OperationBuilder {
  readonly call: Call;
  readonly builder: Builder;
  readonly module: Module;
  readonly minor: number;
  /** The operations made so far. */
  readonly made: { readonly operation: DxilOperation; readonly call: Call }[] = [];

  constructor(call: Call) {
    this.call = call;
    this.builder = Builder.before(call);
    this.module = this.builder.module;
    this.minor = readTriple(this.module).minor;
  }

  /** `overload` is undefined for an operation that has none. */
  emit(operationName: string, overload: Type | undefined, result: Type, operands: readonly Value[], name = ''): Call {
    const operation = operationNamed(operationName);
    const obstacle = this.obstacleTo(operation, overload);
    if (obstacle && hasDeclaredLists(this.module)) refuse(this.call, `${operationName} ${obstacle.plainly}`);
    if (obstacle) {
      refuse(this.call, `Cannot create ${LLVM_NAMES[operationName] ?? operationName} operation: ${obstacle.asInLlvm}`);
    }

    const withoutPoison = operands.map((each) => (each.kind === 'poison' ? undefConstant(each.type) : each));
    const args = [i32Constant(operation.number), ...withoutPoison];
    const type = functionType(
      result,
      args.map((argument) => argument.type),
    );
    const suffix = overload ? `.${mangleType(overload)}` : '';
    const callee = this.module.declareFunction(`dx.op.${operation.className}${suffix}`, type);
    if (callee.functionType !== type) refuse(this.call, `@${callee.name} should have the type ${printType(type)}`);
    const call = this.builder.call(callee, args, name, CALL_ATTRIBUTES[operation.effect] ?? NO_ATTRIBUTES);
    this.made.push({ operation, call });
    return call;
  }

  private obstacleTo(operation: DxilOperation, overload: Type | undefined): Obstacle | undefined {
    const moduleStage = requiredStage(this.module);
    if (this.minor < operation.sinceMinor) {
      const plainly = `needs shader model 6.${operation.sinceMinor}`;
      return { plainly, asInLlvm: `No valid overloads for DXIL version 1.${this.minor}; it ${plainly}` };
    }
    const overloads = this.overloadsOf(operation);
    if (overload && !overloads.includes(overload)) {
      const choices = overloads.map((type) => printType(type)).join(', ');
      const hint = overload.kind === 'vector' ? '; run scalarizer first' : '';
      const problem = `type ${printType(overload)}; it takes ${choices}${hint}`;
      return { plainly: `does not take the ${problem}`, asInLlvm: `Invalid overload ${problem}` };
    }
    const stage = (moduleStage === 'library' && entryStage(this.call.function)) || moduleStage;
    const { stages } = operation;
    if (!stages || stages.includes(stage)) return undefined;
    const where = `it is for ${stages.join(', ')}`;
    return { plainly: `is not available in a ${stage} shader; ${where}`, asInLlvm: `Invalid stage ${stage}; ${where}` };
  }

  private overloadsOf({ name, overloads }: DxilOperation): Type[] {
    const [scalars] = overloads.split('<');
    const lacksWide = name.startsWith('RawBuffer') && this.minor < WIDE_RAW_ACCESS_MINOR;
    return Object.entries(OVERLOAD_TYPES)
      .filter(([letter]) => scalars.includes(letter) && !(lacksWide && 'dl'.includes(letter)))
      .map(([, type]) => type);
  }
}
