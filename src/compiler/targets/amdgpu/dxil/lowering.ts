/** The driver that the passes which replace `dx.op` calls share. */
import { callArguments, calledFunction } from '../../../ir/calls.ts';
import { isUndefOrPoison, poisonConstant } from '../../../ir/constants.ts';
import { Site, Term } from '../../../ir/formula.ts';
import type { Func } from '../../../ir/function.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Module } from '../../../ir/module.ts';
import type { Ordering } from '../../../ir/opcodes.ts';
import { F32, I32, memberCount, memberType, VOID, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { PassContext } from '../../../pass/pass.ts';
import { counted } from '../../../pass/wording.ts';
import { defined } from '../../../support/assert.ts';
import { InputError } from '../../../support/diagnostics.ts';
import { dxilOperation, type DxilOperation } from '../../dxil/operations.ts';
import { readShader, type Shader } from '../../dxil/shader.ts';
import { createSubtarget, type Subtarget } from '../isa/subtarget.ts';
import { refuse } from '../prepare/expand/expander.ts';
import type { ShaderOutline } from '../../../ir/shader/interface.ts';

/** The shader that a pass is lowering, and what it is lowered for. */
export interface Job {
  readonly shader: Shader;
  readonly entry: Func;
  readonly subtarget: Subtarget;
  readonly context: PassContext;
}

/** A list is the members of a struct, of which those that nothing reads may be left out. */
export type Lowered = Term | readonly (Term | undefined)[] | undefined;

/** By the name of the operation. */
export type Lowerings<State = void> = Readonly<Record<string, (call: OperationCall, state: State) => Lowered>>;

const STAGES = ['pixel', 'vertex', 'compute'];

export function hasGcnStage({ stage }: ShaderOutline): boolean {
  return STAGES.includes(stage);
}

export function startJob(module: Module, context: PassContext): Job {
  const shader = readShader(module);
  const { entry, stage } = shader;
  if (!hasGcnStage(shader)) {
    const what = stage === 'library' ? 'a library' : `${stage === 'amplification' ? 'an' : 'a'} ${stage} shader`;
    const { span } = (entry ?? module.definitions().at(0))?.origin ?? {};
    throw new InputError(`this is ${what}; Reconverge compiles only pixel, vertex and compute shaders to GCN`, span);
  }
  if (!entry || entry.isDeclaration) throw new InputError('!dx.entryPoints names no function that has a body');
  return { shader, entry, context, subtarget: createSubtarget({ ...context.options, triple: module.triple }) };
}

/** A place to build code, with shorthands for AMDGPU's intrinsics. */
export class GcnSite extends Site {
  i32(value: number): Term {
    return this.constant(I32, value);
  }

  f32(value: number): Term {
    return this.constant(F32, value);
  }

  /** `llvm.amdgcn.<name>`. A number stands for an `i32`. */
  amdgcn(name: string, overloads: readonly Type[], result: Type, ...args: (Term | number)[]): Term {
    const values = args.map((arg) => (typeof arg === 'number' ? this.i32(arg) : arg).value);
    return this.term(this.builder.intrinsic(`llvm.amdgcn.${name}`, overloads, result, values));
  }

  /** One element stands for itself. */
  override vector(elements: readonly Term[]): Term {
    return elements.length === 1 ? elements[0] : super.vector(elements);
  }

  fence(ordering: Ordering, syncScope: 'workgroup' | 'agent'): undefined {
    this.builder.create('fence', VOID, [], { ordering, syncScope });
  }

  bitcast(term: Term, type: Type): Term {
    return this.term(this.builder.bitcast(term.value, type));
  }
}

/** A call of a DXIL operation, and the place in front of it. */
export class OperationCall extends GcnSite {
  readonly operation: DxilOperation;
  readonly job: Job;

  constructor(inst: Instruction, operation: DxilOperation, job: Job) {
    super(inst);
    this.operation = operation;
    this.job = job;
  }

  /** The arguments after the operation's number. */
  get inputs(): Term[] {
    return this.operation.operands.map((_, at) => this.input(at));
  }

  /** The type of the result, or of its first member. */
  get resultType(): Type {
    return memberType(this.inst.type, 0) ?? this.inst.type;
  }

  input(position: number): Term {
    return this.term(this.inst.operand(position + 2));
  }

  operand(name: string): Term {
    return defined(
      this.optional(name, () => false),
      `the operand ${name}`,
    );
  }

  /** Undefined if the operation has no such operand, or if the call leaves it out. */
  optional(name: string, isLeftOut: (value: Value) => boolean = isUndefOrPoison): Term | undefined {
    const position = this.operation.operands.indexOf(name);
    return position < 0 || isLeftOut(this.input(position).value) ? undefined : this.input(position);
  }

  /** The operands `<stem>0`, `<stem>1` and so on. */
  series(stem: string, count: number): Term[] {
    return Array.from({ length: count }, (_, at) => this.operand(`${stem}${at}`));
  }

  number(name: string): number {
    const { value } = this.operand(name);
    return value.kind === 'int' ? Number(value.value) : this.refuse(`needs a constant for ${name}`);
  }

  choice<T>(name: string, choices: readonly T[]): T {
    return choices[this.number(name)] ?? this.refuse(`has no ${name} ${this.number(name)}`);
  }

  /** The members of the result that something reads, in order. */
  membersRead(): number[] {
    const read = this.inst.users().map((user) => (user.is('extractvalue') ? user.data.indices[0] : undefined));
    const members = Array.from({ length: memberCount(this.inst.type) }, (_, at) => at);
    return read.includes(undefined) ? members : members.filter((member) => read.includes(member));
  }

  refuse(problem: string): never {
    refuse(this.inst, `${this.operation.name} ${problem}`);
  }
}

/** Every call of a DXIL operation in the entry point. */
export function operationCalls(job: Job): OperationCall[] {
  return job.entry.instructions().flatMap((inst) => {
    if (!inst.is('call') || !calledFunction(inst)?.name.startsWith('dx.op.')) return [];
    const [number, ...args] = callArguments(inst);
    const operation = number?.kind === 'int' ? dxilOperation(Number(number.value)) : undefined;
    if (!operation) refuse(inst, "this call does not start with the number of one of DXIL's operations");
    if (args.length !== operation.operands.length)
      refuse(inst, `${operation.name} takes ${counted(operation.operands.length, 'operand')} after its number`);
    return [new OperationCall(inst, operation, job)];
  });
}

/** Replaces the calls that have a lowering, with a remark for each kind of operation. */
export function lowerCalls<State>(job: Job, lowerings: Lowerings<State>, state: State): void {
  const lowered = new Map<string, Instruction[]>();
  // From the last call back, so that splitting a block never moves the same code twice.
  for (const call of operationCalls(job).toReversed()) {
    const { inst, operation } = call;
    if (!Object.hasOwn(lowerings, operation.name)) continue;
    if (!lowered.get(operation.name)?.push(inst)) lowered.set(operation.name, [inst]);
    replace(call, lowerings[operation.name](call, state));
  }
  for (const [name, calls] of [...lowered].toReversed())
    job.context.remark(`Lowered ${counted(calls.length, 'call')} of ${name}`, defined(calls.at(-1), 'a call'));
}

function replace(call: OperationCall, result: Lowered): void {
  const { inst, builder } = call;
  if (result instanceof Term) return handOver(call, inst, result.value);
  const memberAt = (index: number): Value =>
    result?.[index]?.value ?? poisonConstant(defined(memberType(inst.type, index), 'a member'));
  for (const user of inst.users()) if (user.is('extractvalue')) handOver(call, user, memberAt(user.data.indices[0]));
  if (!inst.hasUses) return inst.erase();
  const insert = (struct: Value, index: number): Value => builder.insertValue(struct, memberAt(index), [index]);
  inst.replaceWith(call.membersRead().reduce(insert, poisonConstant(inst.type)));
}

function handOver(call: OperationCall, old: Instruction, replacement: Value): void {
  if (old.type !== replacement.type) call.refuse('does not return this type');
  if (replacement.kind === 'instruction' && replacement.name === '' && replacement.id > old.id)
    replacement.takeName(old);
  old.replaceWith(replacement);
}
