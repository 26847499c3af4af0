import type { Func } from '../../../ir/function.ts';
import type { Module } from '../../../ir/module.ts';
import type { FunctionSnapshot, MachineCode, MachineFunctionView } from '../../../pass/pass.ts';
import type { Listing } from '../../../text/listing.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import { MachineFunction } from './function.ts';
import { MachineSnapshot } from './snapshot.ts';
import { verifyMachineFunction } from './verifier.ts';

/** A module after instruction selection. Global variables outside LDS are printed straight from the IR. */
export class MachineModule implements MachineCode {
  readonly source: Module;
  readonly subtarget: Subtarget;
  readonly machineFunctions: MachineFunction[] = [];
  readonly functions: MachineFunctionView[] = [];
  /** The assembly printer sets these: the text, the same as a listing, and each function's part of it. */
  assembly: string | undefined = undefined;
  wholeListing: Listing | undefined = undefined;
  readonly assemblyParts = new Map<MachineFunction, FunctionSnapshot>();
  private readonly byName = new Map<string, MachineFunction>();

  constructor(source: Module, subtarget: Subtarget) {
    this.source = source;
    this.subtarget = subtarget;
  }

  createFunction(source: Func, subtarget: Subtarget = this.subtarget): MachineFunction {
    const fn = new MachineFunction(source, subtarget);
    this.machineFunctions.push(fn);
    this.byName.set(fn.name, fn);
    let latest: MachineSnapshot | undefined;
    this.functions.push({
      source,
      snapshot: () => this.assemblyParts.get(fn) ?? (latest = MachineSnapshot.take(fn, latest)),
      verify: () => verifyMachineFunction(fn),
    });
    return fn;
  }

  findFunction(name: string | undefined): MachineFunction | undefined {
    return name === undefined ? undefined : this.byName.get(name);
  }
}
