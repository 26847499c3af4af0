// Helpers for tests that write machine IR by hand.

import { runToEnd } from '../../compiler/pass/driver.ts';
import { schedule, type MachinePass, type Options } from '../../compiler/pass/pass.ts';
import { createSubtarget, type SubtargetRequest } from '../../compiler/targets/amdgpu/isa/subtarget.ts';
import { MachineBuilder } from '../../compiler/targets/amdgpu/mir/builder.ts';
import { formatAssembly, machineStyle } from '../../compiler/targets/amdgpu/mir/format.ts';
import type { MachineBlock } from '../../compiler/targets/amdgpu/mir/block.ts';
import type { MachineFunction } from '../../compiler/targets/amdgpu/mir/function.ts';
import { MachineModule } from '../../compiler/targets/amdgpu/mir/module.ts';
import { parseIr } from '../ir/text.ts';

/** An HSA kernel with no blocks yet, alone in its module. */
export class TestKernel {
  readonly machine: MachineModule;
  readonly fn: MachineFunction;

  constructor(target: SubtargetRequest, form: MachineFunction['form'] = 'ssa') {
    const module = parseIr('define amdgpu_kernel void @k() { ret void }');
    this.machine = new MachineModule(module, createSubtarget({ ...target, triple: 'amdgcn-amd-amdhsa' }));
    this.fn = this.machine.createFunction(module.definitions()[0]);
    this.fn.form = form;
  }

  /** Appends a block, and gives a builder that fills it. */
  addBlock(): MachineBuilder & { readonly block: MachineBlock } {
    const block = this.fn.createBlock('', this.fn.source);
    return Object.assign(new MachineBuilder(this.fn, block.edit()), { block });
  }

  run(passes: readonly MachinePass[], options: Options = {}): void {
    const { machine } = this;
    runToEnd(
      { module: machine.source, machine },
      passes.map((pass) => schedule(pass)),
      { verifyMachineCode: true, ...options },
    );
  }

  /** The real instructions, as assembly. */
  lines(): string[] {
    const real = this.fn.instructions().filter(({ opcode }) => opcode.unit !== 'pseudo');
    return real.map((instr) => formatAssembly(instr, machineStyle(this.fn)));
  }
}
