/**
 * Gives every pointer a pointee type, as LLVM 3.7 needs. A pointer takes its type from what makes it: a global, an
 * alloca or a GEP. One with no such source, such as an argument, takes the type that it is first accessed as, or `i8`.
 * Wherever a user wants another type, a cast is added.
 *
 * Upstream counterpart: `PointerTypeAnalysis`, which LLVM's DXIL writer consults without changing the IR.
 */
import { blocksInReversePostorder } from '../../analysis/block-graph.ts';
import { gepResultType } from '../../ir/addressing.ts';
import { Builder } from '../../ir/builder.ts';
import { eraseUnreachableBlocks } from '../../ir/cfg-edits.ts';
import {
  aggregateConstant,
  constantExpression,
  i32Constant,
  isConstant,
  undefConstant,
  zeroConstant,
  type Constant,
} from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import { isGlobal } from '../../ir/globals.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import { INBOUNDS } from '../../ir/opcodes.ts';
import {
  addressSpaceOf,
  arrayType,
  functionType,
  I8,
  isAggregate,
  memberType,
  pointerType,
  structType,
  vectorType,
  type StructType,
  type Type,
} from '../../ir/types.ts';
import type { Use, Value } from '../../ir/value.ts';
import type { ModulePass } from '../../pass/pass.ts';
import { counted } from '../../pass/wording.ts';
import { defined } from '../../support/assert.ts';
import { metadataValuesOf } from './metadata-values.ts';
import { requirePlainPointers } from './plain-pointers.ts';
import { typeAccessedBy } from './pointer-casts.ts';

export const dxilTypedPointers: ModulePass = {
  name: 'dxil-typed-pointers',
  unit: 'module',
  summary: 'Recover the type that each pointer points to',
  explanation:
    'Today LLVM has one pointer type, `ptr`, but in DXIL a pointer says what it points to, as in `float*`. This pass ' +
    'works that out from where each pointer comes from, and adds a cast wherever it is used as something else.',
  run(module, context) {
    if (module.dialect !== 'opaque') return;
    requirePlainPointers(module);
    module.dialect = 'typed';
    const typer = new Typer();
    typer.typeGlobals(module);
    for (const fn of module.definitions()) {
      const casts = typer.typeBody(fn);
      if (casts > 0) context.remark(`Added ${counted(casts, 'cast')} where a pointer is used as another type`, fn);
    }
    for (const mention of metadataValuesOf(module)) {
      if (isConstant(mention.value)) mention.value = typer.constant(mention.value);
    }
    module.touch();
  },
};

class Typer {
  private readonly typedStructs = new Set<StructType>();

  typeGlobals(module: Module): void {
    for (const global of module.globals()) {
      if (global.kind === 'function') this.typeSignature(global);
      else global.valueType = this.type(global.valueType);
      global.type = pointerType(
        addressSpaceOf(global.type),
        global.kind === 'function' ? global.functionType : global.valueType,
      );
    }
    for (const variable of module.variables) {
      variable.initializer &&= constantAs(this.constant(variable.initializer), variable.valueType);
    }
    for (const alias of module.aliases) alias.target &&= constantAs(this.constant(alias.target), alias.type);
  }

  /** Returns how many casts it added. */
  typeBody(fn: Func): number {
    eraseUnreachableBlocks(fn);
    for (const inst of fn.instructions()) {
      if (inst.opcode === 'bitcast' && inst.type.kind === 'pointer') inst.replaceWith(inst.operand(0));
    }
    const instructions = blocksInReversePostorder(fn).flatMap((block) => [...block.instructions]);
    for (const inst of instructions) {
      for (const use of inst.operandUses)
        if (isConstant(use.value)) inst.setOperand(use.index, this.constant(use.value));
      this.typeResult(inst);
    }
    fn.touch();
    return instructions.flatMap(({ operandUses }) => operandUses).filter(convertOperand).length;
  }

  constant(constant: Constant): Constant {
    if (isGlobal(constant)) return constant;
    const type = this.type(constant.type);
    if (constant.kind === 'zero') return zeroConstant(type);
    if (constant.kind === 'undef' || constant.kind === 'poison') return undefConstant(type);
    if (constant.kind === 'aggregate') {
      const members = constant.elements.map((member, at) =>
        constantAs(this.constant(member), defined(memberType(type, at), 'a member')),
      );
      return aggregateConstant(type, members);
    }
    if (constant.kind !== 'expression') return constant;
    const [first, ...rest] = constant.operands.map((operand) => this.constant(operand));
    if (!constant.details.sourceType)
      return constantExpression(constant.opcode, type, [first, ...rest], constant.details);
    const sourceType = this.type(constant.details.sourceType);
    const base = constantAs(first, pointerTo(sourceType, first));
    const result = gepResultType(sourceType, base, rest) ?? type;
    return constantExpression('getelementptr', result, [base, ...rest], { ...constant.details, sourceType });
  }

  /** A pointer inside another type points to `i8`. */
  private type(type: Type): Type {
    switch (type.kind) {
      case 'pointer':
        return type.pointee ? type : pointerType(type.addressSpace, I8);
      case 'array':
        return arrayType(this.type(type.element), type.length);
      case 'vector':
        return vectorType(this.type(type.element), type.length, type.scalable);
      case 'struct':
        if (type.name === undefined)
          return structType(
            type.fields.map((field) => this.type(field)),
            type.packed,
          );
        if (!this.typedStructs.has(type)) {
          this.typedStructs.add(type);
          type.fields = type.fields.map((field) => this.type(field));
        }
        return type;
      default:
        return type;
    }
  }

  private typeSignature(fn: Func): void {
    for (const argument of fn.arguments) argument.type = this.typeFromUses(argument);
    const { result, variadic } = fn.functionType;
    fn.functionType = functionType(
      this.type(result),
      fn.arguments.map(({ type }) => type),
      variadic,
    );
  }

  private typeFromUses(value: Value): Type {
    if (value.type.kind !== 'pointer') return this.type(value.type);
    const accessed = value
      .uses()
      .map(typeAccessedBy)
      .findLast((type) => type !== undefined);
    return pointerTo(this.type(accessed ?? I8), value);
  }

  /** Operands are typed already, but for those that reach a phi along a back edge. */
  private typeResult(inst: Instruction): void {
    const [first] = inst.operands();
    if (inst.is('alloca')) {
      inst.update({ allocatedType: this.type(inst.data.allocatedType) });
      inst.type = pointerTo(inst.data.allocatedType, inst);
    } else if (inst.is('getelementptr')) {
      inst.update({ sourceType: this.type(inst.data.sourceType) });
      inst.type = gepResultType(inst.data.sourceType, first, inst.operands().slice(1)) ?? inst.type;
    } else if (inst.is('call') && first.kind === 'function') {
      inst.update({ functionType: first.functionType });
      inst.type = first.functionType.result;
    } else if (inst.type.kind === 'pointer' && ['phi', 'select', 'addrspacecast', 'inttoptr'].includes(inst.opcode)) {
      const pointee = inst
        .operands()
        .map(pointeeOf)
        .find((type) => type !== undefined);
      inst.type = pointee ? pointerTo(pointee, inst) : this.typeFromUses(inst);
    } else {
      inst.type = this.type(inst.type);
    }
  }
}

function pointerTo(pointee: Type, like: Value): Type {
  return pointerType(addressSpaceOf(like.type), pointee);
}

function pointeeOf({ type }: { readonly type: Type }): Type | undefined {
  return type.kind === 'pointer' ? type.pointee : undefined;
}

function wantedType(use: Use): Type | undefined {
  const { user, index, value } = use;
  const accessed = typeAccessedBy(use);
  if (accessed) return pointerTo(accessed, value);
  if (user.is('call')) return user.data.functionType.parameters[index - 1];
  if (user.is('insertvalue')) return index === 1 ? pointerTo(I8, value) : undefined;
  if (user.opcode === 'ret') return user.function.functionType.result;
  if (user.opcode === 'icmp' || user.opcode === 'cmpxchg') return user.operand(user.operandCount - 2).type;
  return user.opcode === 'phi' || user.opcode === 'select' ? user.type : undefined;
}

/** Returns whether it added a cast. */
function convertOperand(use: Use): boolean {
  const { user, value, index } = use;
  const wanted = value.type.kind === 'pointer' ? wantedType(use) : undefined;
  if (!wanted || wanted === value.type) return false;
  if (isConstant(value)) {
    use.set(constantAs(value, wanted));
  } else {
    const builder = Builder.before(user.is('phi') ? user.data.blocks[index].terminator : user, user);
    const path = pathToFirstMember(value, wanted);
    use.set(path ? builder.gep(path.sourceType, value, path.indices, '', INBOUNDS) : builder.bitcast(value, wanted));
  }
  return true;
}

function constantAs(constant: Constant, wanted: Type): Constant {
  if (constant.type === wanted) return constant;
  if (constant.kind === 'zero') return zeroConstant(wanted);
  if (constant.kind === 'undef') return undefConstant(wanted);
  const path = pathToFirstMember(constant, wanted);
  if (!path) return constantExpression('bitcast', wanted, [constant]);
  return constantExpression('getelementptr', wanted, [constant, ...path.indices], {
    sourceType: path.sourceType,
    flags: INBOUNDS,
  });
}

/** DXIL forbids most pointer casts, so a pointer to an aggregate reaches its first member by a GEP of zeros. */
function pathToFirstMember(pointer: Value, wanted: Type): { sourceType: Type; indices: Constant[] } | undefined {
  const sourceType = pointeeOf(pointer);
  const indices = [i32Constant(0)];
  for (let type = sourceType; sourceType && type; type = isAggregate(type) ? memberType(type, 0) : undefined) {
    if (type === pointeeOf({ type: wanted })) return { sourceType, indices };
    indices.push(i32Constant(0));
  }
  return undefined;
}
