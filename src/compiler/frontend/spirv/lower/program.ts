/**
 * Turns one entry point of a SPIR-V module into the same unoptimised shader IR that the other front ends make. Only
 * what it can reach is lowered.
 */
import { functionAttributes } from '../../../ir/attributes.ts';
import { FALSE, undefConstant, type Constant } from '../../../ir/constants.ts';
import { Func } from '../../../ir/function.ts';
import type { GlobalVariable } from '../../../ir/globals.ts';
import { Module } from '../../../ir/module.ts';
import { FAST_MATH } from '../../../ir/opcodes.ts';
import { sourceOrigin } from '../../../ir/origin.ts';
import type { DeclaredResource } from '../../../ir/shader/interface.ts';
import { FROM_SHADER_SOURCE } from '../../../ir/shader/markers.ts';
import { declareVulkanInterface } from '../../../ir/shader/vulkan.ts';
import { functionType, PTR, VOID } from '../../../ir/types.ts';
import { IrTypes, SHADER_LAYOUT } from '../../lower/ir-types.ts';
import { GROUP_SHARED_SPACE } from '../../lower/places/memory.ts';
import { checkSpecialisations, type Specialisations } from '../../lower/vulkan/specialisation.ts';
import { StageVariables } from '../../lower/vulkan/stage.ts';
import type { Stage } from '../../tree/program.ts';
import { EmbeddedSource } from '../embedded-source.ts';
import type { SpirvInstruction } from '../instruction.ts';
import type { SpirvEntry, SpirvFunction, SpirvModule } from '../module.ts';
import { Constants } from './constants.ts';
import { declareDescriptor } from './descriptors.ts';
import { ExecutionModes } from './execution-modes.ts';
import { FunctionLowering, irName, type Frame } from './function.ts';
import { readInput, writeOutput } from './interface-variables.ts';
import type { MemoryPointer, Pointer } from './operands.ts';
import { parameterOf } from './signatures.ts';
import type { Site } from './site.ts';
import { Types, type PointerType, type SpirvType } from './types.ts';
import { Usage } from './usage.ts';
import { nameVariable } from './variable-names.ts';

const ATTRIBUTES = functionAttributes('convergent', 'nounwind');
const BOUND = ['UniformConstant', 'Uniform', 'StorageBuffer', 'PushConstant'];
const IN_MEMORY = ['Input', 'Output', 'Private', 'Workgroup'];
const DEBUG_OPS = new Set(['Source', 'SourceContinued', 'String', 'Line', 'NoLine']);

interface OwnVariable {
  readonly inst: SpirvInstruction;
  readonly storage: string;
  readonly pointer: MemoryPointer;
}

/** Throws an `InputError` at the first instruction that is invalid or beyond us. */
export function lowerSpirv(source: SpirvModule, entry: SpirvEntry, settings: Specialisations): Module {
  return new Program(source, entry, settings).lower();
}

export class Program {
  readonly module = new Module();
  readonly irTypes = new IrTypes(this.module);
  readonly source: SpirvModule;
  readonly settings: Specialisations;
  readonly stage: Stage;
  readonly usage: Usage;
  readonly embedded: EmbeddedSource;
  readonly constants: Constants;
  readonly variables: StageVariables;
  readonly floatFlags: number;
  /** The global variables that are used. */
  readonly globals = new Map<string, Pointer>();
  readonly resources: DeclaredResource[] = [];
  private readonly entry: SpirvEntry;
  private readonly types: Types;
  private readonly modes: ExecutionModes;
  private readonly groupSize: readonly number[] | undefined;
  private readonly ownVariables: OwnVariable[] = [];
  private readonly functions = new Map<string, { readonly fn: Func; readonly source: SpirvFunction }>();
  private killed: GlobalVariable | undefined;

  constructor(source: SpirvModule, entry: SpirvEntry, settings: Specialisations) {
    const { declaration, stage } = entry;
    const refusal = `Reconverge compiles vertex, fragment and compute shaders, and this is for ${declaration.word(0)}`;
    this.source = source;
    this.entry = entry;
    this.settings = settings;
    this.stage = stage ?? declaration.refuse(refusal);
    this.module.dataLayout = SHADER_LAYOUT;
    this.module.namedMetadata.set(FROM_SHADER_SOURCE, []);
    this.usage = new Usage(source, declaration);
    this.embedded = new EmbeddedSource(source);
    this.types = new Types(source, this.module);
    this.constants = new Constants(this);
    this.modes = new ExecutionModes(source, declaration);
    this.floatFlags = this.modes.has('SignedZeroInfNanPreserve') ? 0 : FAST_MATH;
    for (const inst of source.globals) this.declare(inst);
    checkSpecialisations(settings, [...this.constants.settable.values()]);
    this.groupSize = stage === 'compute' ? this.modes.groupSize(this.constants) : undefined;
    this.variables = new StageVariables(this.module, this.stage, this.groupSize);
  }

  lower(): Module {
    const { module, stage, variables, modes } = this;
    for (const [id, source] of this.usage.functions)
      this.functions.set(id, { fn: this.declareFunction(source), source });
    const [main, ...helpers] = this.functions.values();
    new FunctionLowering(this, main.source, main.fn).lower(this.frame());
    for (const { fn, source } of helpers) new FunctionLowering(this, source, fn).lower();
    for (const fn of module.functions) if (fn.isDeclaration && !fn.hasUses) module.remove(fn);
    declareVulkanInterface(module, {
      stage,
      entry: main.fn,
      groupSize: this.groupSize,
      hasEarlyDepth: modes.has('EarlyFragmentTests'),
      subnormals: modes.subnormals,
      inputs: variables.inputs,
      outputs: variables.outputs,
      resources: [...this.resources, ...variables.resources],
    });
    return module;
  }

  resultType(inst: SpirvInstruction): SpirvType {
    return this.types.get(inst, inst.resultType ?? inst.opcode);
  }

  callee(call: SpirvInstruction): { readonly fn: Func; readonly source: SpirvFunction } {
    const found = this.functions.get(call.idAt(0).text);
    return found?.fn.linkage === 'internal' ? found : call.refuse('the entry point cannot be called');
  }

  requireFragment(inst: SpirvInstruction): void {
    if (this.stage !== 'pixel') inst.refuse(`only a fragment shader can have this ${inst.opcode.text}`);
  }

  /** Tells the callers of a function that it has killed the lane. */
  killedFlag(): GlobalVariable {
    return (this.killed ??= this.createVariable('killed', FALSE));
  }

  private createVariable(name: string, initializer: Constant, addressSpace = 0): GlobalVariable {
    const variable = this.module.createVariable(name, initializer.type, addressSpace);
    return Object.assign(variable, { initializer, linkage: 'internal' });
  }

  private declare(inst: SpirvInstruction): void {
    const { op } = inst;
    if (op.startsWith('Type')) this.types.declare(inst, () => this.arrayLength(inst));
    else if (op.includes('Constant') || op === 'Undef') this.constants.declare(inst);
    else if (op === 'Variable') this.declareVariable(inst);
    else if (!DEBUG_OPS.has(op) && !this.source.isNonSemantic(inst))
      inst.refuse(`${inst.opcode.text} must be inside a function`);
  }

  private arrayLength(inst: SpirvInstruction): number {
    const length = this.constants.integer(inst, inst.idAt(1));
    return length > 0 && length < 2 ** 31 ? length : inst.refuse(`an array cannot have ${length} elements`);
  }

  private declareVariable(inst: SpirvInstruction): void {
    const type = this.resultType(inst);
    const isSent = type.kind === 'pointer' && type.storage === 'Output' && inst.operands.length > 1;
    if (!this.usage.mentioned.has(inst.id) && !(isSent && this.listed(inst))) return;
    if (type.kind !== 'pointer') inst.refuse("a variable's type is a pointer");
    if (BOUND.includes(type.storage)) this.globals.set(inst.id, declareDescriptor(this, inst, type));
    else if (IN_MEMORY.includes(type.storage)) this.globals.set(inst.id, this.declareOwn(inst, type));
    else inst.refuse(`Reconverge has no variables of the storage class ${type.storage} here`);
  }

  private listed({ id }: SpirvInstruction): boolean {
    return this.entry.declaration.operands.some(({ text }) => text === id);
  }

  private declareOwn(inst: SpirvInstruction, { storage, pointee: type }: PointerType): MemoryPointer {
    const ir = type.ir ?? inst.refuse(`Reconverge needs plain data of a modest size here, and ${type.id} is not that`);
    const given = inst.operands.length > 1 ? this.constants.get(inst, inst.idAt(1)).value : undefined;
    if (given && given.type !== ir) inst.refuse(`this does not start as a ${type.id}`);
    const isShared = storage === 'Workgroup';
    const initializer = (isShared ? undefined : given) ?? undefConstant(ir);
    const address = this.createVariable(irName(inst.id), initializer, isShared ? GROUP_SHARED_SPACE : 0);
    address.origin = sourceOrigin(inst.span);
    const builtIn = this.source.decoration('BuiltIn', inst.id)?.word(0);
    const pointer: MemoryPointer = { kind: 'memory', type, address, builtIn };
    this.ownVariables.push({ inst, storage, pointer });
    return pointer;
  }

  private declareFunction({ head, parameters }: SpirvFunction): Func {
    const [isEntry, type] = [this.functions.size === 0, this.resultType(head)];
    const result = type.kind === 'void' ? VOID : (type.ir ?? head.refuse(`Reconverge cannot return ${type.id}`));
    if (isEntry && (result !== VOID || parameters.length > 0)) head.refuse('an entry point takes and returns nothing');
    const signature = functionType(
      result,
      parameters.flatMap((parameter) => parameterOf(this, parameter).types),
    );
    const fn = new Func((isEntry && this.entry.name.replace(/^(llvm|dx)\./, '$1_')) || irName(head.id), PTR, signature);
    Object.assign(fn, { attributes: ATTRIBUTES, origin: sourceOrigin(head.span) });
    if (!isEntry) fn.linkage = 'internal';
    this.module.add(fn);
    return fn;
  }

  private frame(): Frame {
    const { ownVariables } = this;
    return {
      start: (lower) => {
        for (const variable of ownVariables) lower(variable.inst, (site) => startVariable(site, variable));
      },
      finish: (at) => {
        for (const { inst, storage, pointer } of ownVariables) if (storage === 'Output') writeOutput(at(inst), pointer);
      },
    };
  }
}

function startVariable(site: Site, { inst, storage, pointer }: OwnVariable): void {
  if (storage !== 'Workgroup') nameVariable(site, pointer.address, pointer.type);
  if (storage === 'Input') readInput(site, pointer);
  if (storage !== 'Workgroup' || inst.operands.length < 2) return;
  site.out.builder.store(site.value(1), pointer.address);
  site.builtin('groupBarrierWithSync', VOID, []);
}
