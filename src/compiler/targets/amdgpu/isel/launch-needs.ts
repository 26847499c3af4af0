/**
 * Which of the hardware's preloaded values each function needs, for itself or for its callees. A caller passes them
 * after the arguments. A callee that cannot be seen may need any, so a function that unknown callers can reach takes
 * each value in a fixed slot, and leaves a gap for those that it does not need.
 */
import { reachableFrom } from '../../../graph/orders.ts';
import { hasAttribute } from '../../../ir/attributes.ts';
import { calledFunction, intrinsicName } from '../../../ir/calls.ts';
import type { Func } from '../../../ir/function.ts';
import { addressTakenGlobals } from '../../../ir/global-references.ts';
import type { Global } from '../../../ir/globals.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Module } from '../../../ir/module.ts';
import { AddressSpace, spaceOf } from '../address-spaces.ts';
import { PRELOADS, type Preload } from '../mir/abi.ts';
import { kindOf } from '../mir/function.ts';

/** In a callable function, `kernargPointer` stands for the address of the hidden arguments. */
export const PRELOAD_OF_INTRINSIC: Readonly<Record<string, Preload>> = {
  'llvm.amdgcn.dispatch.ptr': 'dispatchPointer',
  'llvm.amdgcn.queue.ptr': 'queuePointer',
  'llvm.amdgcn.implicitarg.ptr': 'kernargPointer',
  'llvm.amdgcn.dispatch.id': 'dispatchId',
  'llvm.amdgcn.workgroup.id.x': 'workgroupIdX',
  'llvm.amdgcn.workgroup.id.y': 'workgroupIdY',
  'llvm.amdgcn.workgroup.id.z': 'workgroupIdZ',
  'llvm.amdgcn.workitem.id.x': 'workitemIdX',
  'llvm.amdgcn.workitem.id.y': 'workitemIdY',
  'llvm.amdgcn.workitem.id.z': 'workitemIdZ',
};

/** In the order of their slots, the commonest first. Each has an attribute that promises that no callee reads it. */
const PASSED: readonly (readonly [Preload, string])[] = [
  ['workgroupIdX', 'workgroup-id-x'],
  ['workgroupIdY', 'workgroup-id-y'],
  ['kernargPointer', 'implicitarg-ptr'],
  ['dispatchPointer', 'dispatch-ptr'],
  ['queuePointer', 'queue-ptr'],
  ['dispatchId', 'dispatch-id'],
  ['workgroupIdZ', 'workgroup-id-z'],
  ['workitemIdX', 'workitem-id-x'],
  ['workitemIdY', 'workitem-id-y'],
  ['workitemIdZ', 'workitem-id-z'],
];
const SLOTS = PASSED.map(([role]) => role);
const PROMISES = new Map([...PASSED, ['flatScratchInit', 'flat-scratch-init']]);

export class LaunchNeeds {
  /** For each value, the functions from which code of this module that reads it can be reached. */
  private readonly readers = new Map<Preload, Set<Func>>();
  /** The functions from which code outside the module can be reached. */
  private readonly openEnded: Set<Func>;
  private readonly module: Module;
  private addressTaken: ReadonlySet<Global> | undefined;

  constructor(module: Module) {
    this.module = module;
    const direct = new Map<Preload, Func[]>();
    const [blindCallers, openCallers] = [new Set<Func>(), new Set<Func>()];
    for (const fn of module.definitions()) {
      for (const inst of fn.instructions()) {
        const role = preloadReadBy(inst);
        if (role && !direct.get(role)?.push(fn)) direct.set(role, [fn]);
        if (!inst.is('call') || intrinsicName(inst) !== undefined || knownCallee(inst)) continue;
        if (!calledFunction(inst)) blindCallers.add(fn);
        // As in LLVM, a function of the graphics convention is promised nothing.
        if (inst.data.callingConvention !== 'amdgpu_gfx') openCallers.add(fn);
      }
    }
    for (const [role, functions] of direct) this.readers.set(role, this.withCallers(functions, blindCallers));
    this.openEnded = this.withCallers([...openCallers], blindCallers);
  }

  /** A shader has none of these values, so it is refused only for one that is sure to be read. */
  needs(fn: Func, role: Preload): boolean {
    if (this.readers.get(role)?.has(fn)) return true;
    const isRuledOut = hasAttribute(fn.attributes.function, `amdgpu-no-${PROMISES.get(role)}`);
    return this.openEnded.has(fn) && !isRuledOut && kindOf(fn.callingConvention) !== 'shader';
  }

  /** What follows the arguments of a callable function. */
  slotsOf(fn: Func): Preload[] {
    const needed = SLOTS.filter((role) => this.needs(fn, role));
    const isSealed = (fn.linkage === 'internal' || fn.linkage === 'private') && !this.isAddressTaken(fn);
    return isSealed ? needed : withGaps(needed);
  }

  /** What follows the arguments of a call. A slot is left empty unless the caller `needs` its value. */
  slotsOfCall(call: Instruction): Preload[] {
    const callee = knownCallee(call);
    if (callee) return this.slotsOf(callee);
    // A callee may overwrite the VGPRs of its slots, so the caller must give them up even if it has nothing to pass.
    return withGaps(SLOTS.filter((role) => PRELOADS[role].bank === 'vgpr' || this.needs(call.function, role)));
  }

  private isAddressTaken(fn: Func): boolean {
    return (this.addressTaken ??= addressTakenGlobals(this.module)).has(fn);
  }

  private withCallers(functions: readonly Func[], blindCallers: ReadonlySet<Func>): Set<Func> {
    const callersOf = (callee: Func): Func[] =>
      callee.users().flatMap((user) => (user.parent && calledFunction(user) === callee ? [user.function] : []));
    const reached = reachableFrom(functions, callersOf);
    const isBehindPointer = blindCallers.size > 0 && [...reached].some((fn) => this.isAddressTaken(fn));
    return isBehindPointer ? reachableFrom([...functions, ...blindCallers], callersOf) : reached;
  }
}

function preloadReadBy(inst: Instruction): Preload | undefined {
  if (inst.is('addrspacecast'))
    return spaceOf(inst.operand(0)) === AddressSpace.private ? 'flatScratchInit' : undefined;
  const name = intrinsicName(inst);
  if (name === 'llvm.amdgcn.addrspacecast.nonnull' && spaceOf(inst.operand(1)) === AddressSpace.private)
    return 'flatScratchInit';
  return name === undefined ? undefined : PRELOAD_OF_INTRINSIC[name];
}

/** The body that a call is sure to run. */
export function knownCallee(call: Instruction): Func | undefined {
  const callee = calledFunction(call);
  return callee && !callee.isDeclaration && !callee.isInterposable ? callee : undefined;
}

function withGaps(needed: readonly Preload[]): Preload[] {
  const isAtOrBefore = (role: Preload, other: Preload): boolean =>
    PRELOADS[role].bank === PRELOADS[other].bank && SLOTS.indexOf(role) <= SLOTS.indexOf(other);
  return SLOTS.filter((role) => needed.some((other) => isAtOrBefore(role, other)));
}
