/** What the functions of a module must agree on: where variables lie in LDS, and what callers pass on to callees. */
import { intrinsicName } from '../../../ir/calls.ts';
import { alignTo } from '../../../ir/data-layout.ts';
import type { Func } from '../../../ir/function.ts';
import { globalsUsedBy } from '../../../ir/global-references.ts';
import type { Global, GlobalVariable } from '../../../ir/globals.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Module } from '../../../ir/module.ts';
import { InputError } from '../../../support/diagnostics.ts';
import { AddressSpace, spaceOf } from '../address-spaces.ts';
import { kindOf, Segment, type MachineFunction } from '../mir/function.ts';
import { LaunchNeeds } from './launch-needs.ts';

export class ModulePlan {
  readonly launchNeeds: LaunchNeeds;
  private readonly module: Module;
  private readonly makesCalls: ReadonlySet<Func>;
  /** Variables that callable functions use lie first, at the same addresses under every kernel. */
  private readonly sharedLds = new Map<Global, number>();
  private readonly sharedSegment = new Segment();
  private readonly ownLds = new Map<Func, Map<Global, number>>();
  private dynamicLdsStart = 0;

  constructor(module: Module) {
    this.module = module;
    this.launchNeeds = new LaunchNeeds(module);
    const isCall = (inst: Instruction): boolean => inst.opcode === 'call' && intrinsicName(inst) === undefined;
    this.makesCalls = new Set(module.definitions().filter((fn) => [...fn.instructions()].some(isCall)));
    const callable = module.definitions().filter((fn) => kindOf(fn.callingConvention) === 'function');
    const variables = this.ldsVariablesOf(callable);
    for (const variable of variables) {
      if (this.sizeOf(variable) > 0) this.sharedLds.set(variable, this.allocate(this.sharedSegment, variable));
    }
    if (variables.length > this.sharedLds.size) this.shareDynamicLds();
  }

  allocateLds({ source, lds, subtarget }: MachineFunction): void {
    const addresses = this.layOutLds(source, lds);
    if (lds.size > subtarget.ldsBytes) {
      const message = `@${source.name} needs ${lds.size} bytes of LDS, and ${subtarget.cpu} has ${subtarget.ldsBytes}`;
      throw new InputError(message, source.origin.span);
    }
    this.ownLds.set(source, addresses);
  }

  /** Whether an entry point, or anything that it may call, uses an array whose size the launch gives. */
  usesDynamicLds(entry: Func): boolean {
    const variables = [...(this.ownLds.get(entry)?.keys() ?? [])];
    return variables.some((variable) => variable.kind === 'variable' && this.sizeOf(variable) === 0);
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

  /**
   * A callee cannot tell which kernel runs it, so every kernel that makes calls is padded to the size of the largest.
   */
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
