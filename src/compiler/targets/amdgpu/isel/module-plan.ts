/** What the functions of a module must agree on: where variables lie in LDS, and what callers pass on to callees. */
import { reachableFrom } from '../../../graph/orders.ts';
import { calledFunction, intrinsicName } from '../../../ir/calls.ts';
import { alignTo } from '../../../ir/data-layout.ts';
import type { Func } from '../../../ir/function.ts';
import { globalsUsedBy } from '../../../ir/global-references.ts';
import type { Global, GlobalVariable } from '../../../ir/globals.ts';
import type { Module } from '../../../ir/module.ts';
import { InputError } from '../../../support/diagnostics.ts';
import { AddressSpace, spaceOf } from '../address-spaces.ts';
import { PRELOADS, type Preload } from '../mir/abi.ts';
import { kindOf, Segment, type MachineFunction } from '../mir/function.ts';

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

export class ModulePlan {
  private readonly module: Module;
  private readonly needs = new Map<Func, Set<Preload>>();
  private readonly makesCalls = new Set<Func>();
  /** Variables that callable functions use lie first, at the same addresses under every kernel. */
  private readonly sharedLds = new Map<Global, number>();
  private readonly sharedSegment = new Segment();
  private readonly ownLds = new Map<Func, Map<Global, number>>();
  private dynamicLdsStart = 0;

  constructor(module: Module) {
    this.module = module;
    this.findNeeds();
    const callable = module.definitions().filter((fn) => kindOf(fn.callingConvention) === 'function');
    const variables = this.ldsVariablesOf(callable);
    for (const variable of variables) {
      if (this.sizeOf(variable) > 0) this.sharedLds.set(variable, this.allocate(this.sharedSegment, variable));
    }
    if (variables.length > this.sharedLds.size) this.shareDynamicLds();
  }

  /** The preloaded values that a function or its callees read. A caller passes them after the arguments. */
  preloadsNeededBy(fn: Func): Preload[] {
    const needs = this.needs.get(fn);
    return needs ? (Object.keys(PRELOADS) as Preload[]).filter((role) => needs.has(role)) : [];
  }

  allocateLds({ source, lds, subtarget }: MachineFunction): void {
    const addresses = this.layOutLds(source, lds);
    if (lds.size > subtarget.ldsBytes) {
      const message = `@${source.name} needs ${lds.size} bytes of LDS, and ${subtarget.cpu} has ${subtarget.ldsBytes}`;
      throw new InputError(message, source.origin.span);
    }
    this.ownLds.set(source, addresses);
  }

  ldsAddress(fn: Func, variable: Global): number | undefined {
    return (this.ownLds.get(fn) ?? this.sharedLds).get(variable);
  }

  /** Arrays without a size all start where the rest ends. */
  private layOutLds(entry: Func, lds: Segment): Map<Global, number> {
    const isSharing = this.makesCalls.has(entry);
    const addresses = new Map(isSharing ? this.sharedLds : []);
    if (isSharing) lds.allocate(this.sharedSegment.size, 1);
    const rank = (variable: GlobalVariable): number =>
      this.alignOf(variable) / (this.sizeOf(variable) > 0 ? 1 : Number.MAX_SAFE_INTEGER);
    for (const variable of this.ldsVariablesOf([entry]).sort((a, b) => rank(b) - rank(a))) {
      if (!addresses.has(variable)) addresses.set(variable, this.allocate(lds, variable));
    }
    if (isSharing && this.dynamicLdsStart > lds.size) lds.allocate(this.dynamicLdsStart - lds.size, 1);
    return addresses;
  }

  /** A callee cannot tell which kernel runs it, so every kernel that makes calls is padded to the size of the largest. */
  private shareDynamicLds(): void {
    const segments = [...this.makesCalls]
      .filter((fn) => kindOf(fn.callingConvention) !== 'function')
      .map((entry) => {
        const segment = new Segment();
        this.layOutLds(entry, segment);
        return segment;
      });
    const largest = segments.reduce((a, b) => (b.size > a.size ? b : a), this.sharedSegment);
    const arrays = this.ldsVariablesOf(this.module.definitions()).filter((variable) => this.sizeOf(variable) === 0);
    this.dynamicLdsStart = arrays.reduce((start, array) => alignTo(start, this.alignOf(array)), largest.size);
    for (const array of arrays) this.sharedLds.set(array, this.dynamicLdsStart);
  }

  private findNeeds(): void {
    const readers = new Map<Preload, Func[]>();
    const callersOf = (callee: Func): Func[] =>
      callee.users().flatMap((user) => (user.parent && calledFunction(user) === callee ? [user.function] : []));
    for (const fn of this.module.definitions()) {
      for (const inst of fn.instructions()) {
        if (inst.opcode !== 'call') continue;
        const name = intrinsicName(inst);
        const role = name && PRELOAD_OF_INTRINSIC[name];
        if (name === undefined) this.makesCalls.add(fn);
        else if (role && !readers.get(role)?.push(fn)) readers.set(role, [fn]);
      }
    }
    for (const [role, functions] of readers) {
      for (const fn of reachableFrom(functions, callersOf))
        this.needs.set(fn, (this.needs.get(fn) ?? new Set<Preload>()).add(role));
    }
  }

  private ldsVariablesOf(functions: readonly Func[]): GlobalVariable[] {
    if (this.module.variables.size === 0) return [];
    const used = new Set(functions.flatMap((fn) => [...globalsUsedBy(fn)]));
    return [...used]
      .filter((global) => global.kind === 'variable')
      .filter((global) => spaceOf(global) === AddressSpace.local);
  }

  private sizeOf(variable: GlobalVariable): number {
    return this.module.layout.allocSize(variable.valueType);
  }

  /** What fills whole words is aligned to them, which costs no padding and allows wider accesses. */
  private alignOf(variable: GlobalVariable): number {
    const asked = variable.align ?? this.module.layout.abiAlign(variable.valueType);
    return Math.max(asked, this.sizeOf(variable) % 4 === 0 ? 4 : 1);
  }

  private allocate(segment: Segment, variable: GlobalVariable): number {
    const { initializer, name, origin } = variable;
    if (initializer && initializer.kind !== 'undef' && initializer.kind !== 'poison') {
      throw new InputError(`@${name} is in LDS, which cannot have an initial value`, origin.span);
    }
    return segment.allocate(this.sizeOf(variable), this.alignOf(variable));
  }
}
