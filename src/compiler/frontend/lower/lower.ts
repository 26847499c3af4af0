/**
 * Turns a checked shader into plain, unoptimised IR: a stack slot for each variable, vectors, calls, and the blocks of
 * the source's statements. Only what the entry point can reach is lowered. Without one, every function is.
 */
import { functionAttributes } from '../../ir/attributes.ts';
import { aggregateConstant, i32Constant, zeroConstant } from '../../ir/constants.ts';
import { AMDGPU_DATA_LAYOUT } from '../../ir/data-layout.ts';
import { Func } from '../../ir/function.ts';
import { Module } from '../../ir/module.ts';
import { FAST_MATH } from '../../ir/opcodes.ts';
import { sourceOrigin, UNKNOWN_ORIGIN } from '../../ir/origin.ts';
import { FROM_SHADER_SOURCE } from '../../ir/shader/markers.ts';
import { declareInterface } from '../../ir/shader/metadata.ts';
import { declareVulkanInterface, markRowsUpwards } from '../../ir/shader/vulkan.ts';
import { arrayType, functionType, I32, PTR, structType, VOID, type FunctionType } from '../../ir/types.ts';
import { defined } from '../../support/assert.ts';
import { InputError, type Span } from '../../support/diagnostics.ts';
import type { EntryPoint, ShaderFunction, ShaderProgram, Variable } from '../tree/program.ts';
import { signatureOf } from './calls.ts';
import { Emitter } from './emitter.ts';
import { isResourceParameter, lowerEntry } from './entry.ts';
import { FunctionScope } from './expressions.ts';
import { lowerFunction } from './functions.ts';
import { IrTypes, SHADER_LAYOUT } from './ir-types.ts';
import type { Place } from './places/place.ts';
import type { ProgramScope, Scope } from './scope.ts';
import { Statics } from './statics.ts';
import { Uniforms } from './uniforms.ts';
import { Usage } from './usage.ts';
import { StageVariables } from './vulkan/stage.ts';

/** Throws an `InputError` for what only shows once the program is seen whole. */
export function lowerProgram(program: ShaderProgram): Module {
  return new ProgramLowering(program).lower();
}

/** Wave operations may lie in any function, so no call may be moved to other control flow. */
const ATTRIBUTES = functionAttributes('convergent', 'nounwind');
const DEFAULT_PRIORITY = 65535;
/** Plain functions go to GCN as they are, so their sizes must be its own. All their pointers are flat. */
const PLAIN_LAYOUT = AMDGPU_DATA_LAYOUT.replace('-A5-G1', '');

class ProgramLowering implements ProgramScope {
  readonly usage: Usage;
  readonly stage: StageVariables;
  private readonly program: ShaderProgram;
  private readonly module = new Module();
  private readonly types = new IrTypes(this.module);
  private readonly statics = new Statics(this.module);
  private readonly uniforms = new Uniforms(this.module, this.types);
  private readonly functions = new Map<ShaderFunction, Func>();
  private readonly fileStatics: readonly Variable[];

  constructor(program: ShaderProgram) {
    const { entry, functions, globals } = program;
    this.program = program;
    this.stage = new StageVariables(this.module, entry?.stage ?? 'compute', entry?.groupSize);
    this.module.dataLayout = entry ? SHADER_LAYOUT : PLAIN_LAYOUT;
    this.module.namedMetadata.set(FROM_SHADER_SOURCE, []);
    this.fileStatics = globals.filter(
      (global): global is Variable => 'storage' in global && global.storage === 'static',
    );
    this.usage = new Usage(entry ? [entry.function] : functions, this.fileStatics, entry !== undefined);
  }

  lower(): Module {
    const { module, program, usage } = this;
    const { entry } = program;
    this.declareUniforms();
    const main = entry && this.declare(entry.function.name, functionType(VOID, []), entry.function.span);
    const helpers = usage.functions.filter((source) => source !== entry?.function);
    for (const source of helpers) {
      const fn = this.declare(source.name, signatureOf(source, this.types), source.span);
      if (entry) fn.linkage = 'internal';
      this.functions.set(source, fn);
    }
    if (main) this.lowerShader(entry, main);
    else this.lowerConstructor();
    for (const source of helpers)
      if (source.body) lowerFunction(this.scopeFor(this.function(source)), source, source.body);
    // Those whose every call was folded.
    for (const fn of module.functions) if (fn.isDeclaration && !fn.hasUses) module.remove(fn);
    return module;
  }

  function(source: ShaderFunction): Func {
    const fn = this.functions.get(source);
    if (fn) return fn;
    throw new InputError(`'${source.name}' is the entry point, so it cannot be called`, source.span);
  }

  global(out: Emitter, variable: Variable): Place | undefined {
    const isBound = variable.storage === 'uniform' || variable.storage === 'parameter';
    return isBound ? this.uniforms.place(out, variable) : this.statics.place(out, variable);
  }

  bufferContents(out: Emitter, variable: Variable): Place {
    return this.uniforms.bufferContents(out, variable);
  }

  declareStatic(scope: Scope, variable: Variable): void {
    this.statics.declare(scope, variable, false);
  }

  private declareUniforms(): void {
    const { uniforms, program } = this;
    const isUsed = (variable: Variable): boolean => this.usage.variables.has(variable);
    for (const global of program.globals) {
      if ('members' in global) {
        if (global.members.some(isUsed)) uniforms.declareBuffer(global);
      } else if (global.storage === 'uniform' && isUsed(global)) {
        uniforms.declareVariable(global);
      }
    }
    for (const parameter of program.entry?.function.parameters ?? []) {
      if (isResourceParameter(parameter) && isUsed(parameter)) uniforms.declareVariable(parameter);
    }
  }

  private declare(name: string, type: FunctionType, span: Span | undefined): Func {
    const fn = new Func(name, PTR, type);
    Object.assign(fn, { attributes: ATTRIBUTES, origin: span ? sourceOrigin(span) : UNKNOWN_ORIGIN });
    this.module.add(fn);
    return fn;
  }

  private scopeFor(fn: Func): Scope {
    return new FunctionScope(new Emitter(fn, this.types, this.program.isStrict ? 0 : FAST_MATH), this);
  }

  private initialiseStatics(scope: Scope): void {
    for (const variable of this.fileStatics) {
      if (this.usage.variables.has(variable))
        scope.out.at(variable.span, () => this.statics.declare(scope, variable, true));
    }
  }

  private lowerShader(entry: EntryPoint, main: Func): void {
    const { minor, hasNative16BitTypes, subnormals } = this.program;
    const scope = this.scopeFor(main);
    this.initialiseStatics(scope);
    const varyings = lowerEntry(scope, entry, defined(entry.function.body, "the entry point's body"));
    const [least, most, preferred] = entry.waveSize ?? [0, 0, 0];
    const isVulkan = this.program.api === 'vulkan';
    const { inputs, outputs } = isVulkan ? this.stage : varyings;
    (isVulkan ? declareVulkanInterface : declareInterface)(this.module, {
      inputs,
      outputs,
      stage: entry.stage,
      model: { major: 6, minor },
      entry: main,
      groupSize: entry.groupSize,
      waveSizes: least ? { least, most: most || least, preferred: preferred || undefined } : undefined,
      hasNative16BitTypes,
      hasEarlyDepth: entry.testsDepthEarly,
      waveOpsIncludeHelpers: entry.wavesIncludeHelpers,
      subnormals,
      resources: [...this.uniforms.resources, ...this.stage.resources],
    });
    if (entry.countsRowsUpwards) markRowsUpwards(this.module);
  }

  /** With no entry point to start with them, the initialisers of static variables run as a global constructor. */
  private lowerConstructor(): void {
    const { module } = this;
    const fn = this.declare('initialise.statics', functionType(VOID, []), undefined);
    const scope = this.scopeFor(fn);
    this.initialiseStatics(scope);
    if (fn.entry.instructions.size === 0) return module.remove(fn);
    scope.out.builder.ret();
    fn.linkage = 'internal';
    const row = aggregateConstant(structType([I32, PTR, PTR]), [i32Constant(DEFAULT_PRIORITY), fn, zeroConstant(PTR)]);
    const list = module.createVariable('llvm.global_ctors', arrayType(row.type, 1));
    Object.assign(list, { linkage: 'appending', initializer: aggregateConstant(list.valueType, [row]) });
  }
}
