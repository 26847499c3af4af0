/** Gives global variables memory and functions addresses, on first use, and so gives every constant a value. */
import { hasHugeElement, TOO_WIDE } from '../../compiler/analysis/value-size.ts';
import { asGep } from '../../compiler/ir/addressing.ts';
import { constantMember, type Constant, type ConstantExpression } from '../../compiler/ir/constants.ts';
import type { DataLayout } from '../../compiler/ir/data-layout.ts';
import { fillDatum, memberTypes, poisonDatum, undefDatum, type Datum } from '../../compiler/ir/fold/datum.ts';
import { evaluatorFor, operationOfExpression } from '../../compiler/ir/fold/evaluate.ts';
import type { Evaluator, Operation } from '../../compiler/ir/fold/rule.ts';
import type { Func } from '../../compiler/ir/function.ts';
import type { Global, GlobalVariable } from '../../compiler/ir/globals.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import { addressSpaceOf, isAggregate } from '../../compiler/ir/types.ts';
import { defined } from '../../compiler/support/assert.ts';
import { DEFINED, UNDEFINED, type Region } from '../launch/memory.ts';
import { Trap } from '../launch/run-error.ts';
import { addressSpaceCastEvaluator, gepEvaluator } from './address-arithmetic.ts';
import { FLAT, LOCAL, PRIVATE, createStack, type AddressSpaces } from './address-spaces.ts';
import { memberOffset, writeDatum } from './stored-values.ts';

/** The evaluator of an instruction or constant expression without effects, including those that need addresses. */
export function pureEvaluator(
  value: Instruction | ConstantExpression,
  operation: Operation,
  spaces: AddressSpaces,
): Evaluator | undefined {
  const gep = asGep(value);
  if (gep) return gepEvaluator(gep, operation, spaces);
  return operation.opcode === 'addrspacecast' ? addressSpaceCastEvaluator(operation, spaces) : evaluatorFor(operation);
}

export class Globals {
  /** The variables that each lane has a copy of, as they start out at the bottom of its stack. */
  readonly laneVariables: Region[] = [];
  private readonly spaces: AddressSpaces;
  private readonly layout: DataLayout;
  private readonly onAllocate: (region: Region) => void;
  private readonly regions = new Map<GlobalVariable | Func, Region>();
  private readonly laneAddresses = new Map<Constant, bigint>();
  private readonly functions = new Map<bigint, Func>();
  /** Variables that have an address but not yet their contents. Initializers may refer to each other at any length. */
  private readonly uninitialised: GlobalVariable[] = [];
  private readonly dynamicLdsBytes: number;
  /** All LDS arrays without a length start here. */
  private dynamicLds: Region | undefined;

  constructor(
    spaces: AddressSpaces,
    layout: DataLayout,
    dynamicLdsBytes: number,
    onAllocate: (region: Region) => void,
  ) {
    this.spaces = spaces;
    this.layout = layout;
    this.dynamicLdsBytes = dynamicLdsBytes;
    this.onAllocate = onAllocate;
  }

  valueOf(constant: Constant): Datum {
    const datum = this.evaluate(constant);
    for (let variable = this.uninitialised.pop(); variable; variable = this.uninitialised.pop()) {
      const region = this.regionOf(variable);
      if (variable.initializer) this.initialise(region, 0, variable.initializer);
      this.onAllocate(region);
    }
    return datum;
  }

  /** For a global that `valueOf` has seen. */
  regionOf(global: GlobalVariable | Func): Region {
    return defined(this.regions.get(global), "a global's region");
  }

  findRegion(global: Global): Region | undefined {
    return global.kind === 'alias' ? undefined : this.regions.get(global);
  }

  /** Gives a variable that has not been used yet a region that is already filled. */
  place(variable: GlobalVariable, region: Region): void {
    this.regions.set(variable, region);
  }

  /** To be called before any lane runs. All stacks start alike, so a variable has one address in all of them. */
  makePrivate(variables: readonly GlobalVariable[]): void {
    const stack = createStack(1);
    const regions = variables.map((variable) => {
      const region = stack.allocate(`@${variable.name}`, this.layout.allocSize(variable.valueType), { zeroed: true });
      this.laneAddresses.set(variable, this.spaces.cast(BigInt(region.base), PRIVATE, FLAT));
      return region;
    });
    variables.forEach(({ initializer }, index) => {
      if (initializer) this.initialise(regions[index], 0, initializer);
      this.laneVariables.push(regions[index]);
    });
  }

  functionAt(address: bigint): Func | undefined {
    return this.functions.get(address);
  }

  private evaluate(constant: Constant): Datum {
    switch (constant.kind) {
      case 'int':
        return constant.value;
      case 'float':
        return constant.bits;
      case 'zero':
        return fillDatum(constant.type, () => 0n);
      case 'undef':
        return undefDatum(constant.type, this.layout);
      case 'poison':
        return poisonDatum(constant.type);
      case 'aggregate':
        return constant.elements.map((element) => this.evaluate(element));
      case 'expression': {
        const evaluate = pureEvaluator(constant, operationOfExpression(constant, this.layout), this.spaces);
        if (!evaluate) throw new Trap('unsupported', `the interpreter has no constant '${constant.opcode}'`);
        return evaluate(constant.operands.map((operand) => this.evaluate(operand)));
      }
      case 'alias':
        return this.evaluate(defined(constant.target, "an alias's target"));
      case 'blockaddress':
        throw new Trap('unsupported', 'the interpreter has no block addresses');
      default:
        return this.laneAddresses.get(constant) ?? BigInt((this.regions.get(constant) ?? this.allocate(constant)).base);
    }
  }

  private allocate(global: GlobalVariable | Func): Region {
    const name = `@${global.name}`;
    const region =
      global.kind === 'function' ? this.spaces.global.allocate(name, 0) : this.allocateVariable(name, global);
    if (global.kind === 'function') this.functions.set(BigInt(region.base), global);
    this.regions.set(global, region);
    return region;
  }

  private allocateVariable(name: string, variable: GlobalVariable): Region {
    const addressSpace = addressSpaceOf(variable.type);
    const size = this.layout.allocSize(variable.valueType);
    if (addressSpace === PRIVATE) throw new Trap('unsupported', `${name} is a global variable in private memory`);
    if (addressSpace === LOCAL) {
      if (size > 0) return this.spaces.local.allocate(name, size);
      return (this.dynamicLds ??= this.spaces.local.allocate(name, this.dynamicLdsBytes));
    }
    this.uninitialised.push(variable);
    return this.spaces.global.allocate(name, size, {
      zeroed: variable.initializer !== undefined,
      isExternal: variable.initializer === undefined,
      align: variable.align,
      readOnly: variable.isConstant,
      tracksWriters: true,
    });
  }

  /** Fills a zeroed region without spelling out a large array that is all one value. */
  private initialise(region: Region, offset: number, constant: Constant): void {
    const { type } = constant;
    if (!isAggregate(type)) {
      if (hasHugeElement(type)) throw new Trap('unsupported', TOO_WIDE);
      writeDatum(region, offset, type, this.evaluate(constant), this.layout);
    } else if (constant.kind !== 'aggregate') {
      const state = constant.kind === 'zero' ? DEFINED : UNDEFINED;
      region.states.fill(state, offset, offset + this.layout.storeSize(type));
    } else {
      memberTypes(type).forEach((_, index) => {
        const member = defined(constantMember(constant, index), "an aggregate's member");
        this.initialise(region, offset + memberOffset(type, index, this.layout), member);
      });
    }
  }
}
