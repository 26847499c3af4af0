import type { MachinePass, PassContext, Program } from '../../../pass/pass.ts';
import { InputError } from '../../../support/diagnostics.ts';
import type { MachineFunction } from './function.ts';
import { MachineModule } from './module.ts';

type PassDescription = Omit<MachinePass, 'unit' | 'run'>;

interface MachineFunctionPass extends PassDescription {
  /** The form that functions must be in; SSA unless it says otherwise. */
  readonly form?: MachineFunction['form'];
  /** The order in which to visit the functions; the module's unless it says otherwise. */
  readonly order?: (module: MachineModule) => readonly MachineFunction[];
  readonly run: (fn: MachineFunction, context: PassContext, module: MachineModule) => void;
}

const FORM_NAMES: Record<MachineFunction['form'], string> = {
  ssa: 'in SSA form',
  'phi-free': 'straight from phi-node-elimination',
  virtual: 'between amdgpu-constrain-operands and register assignment',
  physical: 'with registers assigned',
};

/** A pass that runs on each machine function. */
export function machinePass({ form = 'ssa', order, run, ...description }: MachineFunctionPass): MachinePass {
  return {
    ...description,
    unit: 'machine',
    run(program, context): void {
      const module = machineModuleOf(program, description.name, form);
      for (const fn of order?.(module) ?? module.machineFunctions) run(fn, context.forFunction(fn.source), module);
    },
  };
}

/** The program's machine code, or an error that says why the pass cannot run here. */
export function machineModuleOf({ machine }: Program, passName: string, form: MachineFunction['form']): MachineModule {
  if (!(machine instanceof MachineModule)) throw new InputError(`${passName} runs only after instruction selection`);
  if (machine.machineFunctions.some((fn) => fn.form !== form)) {
    throw new InputError(`${passName} needs machine code ${FORM_NAMES[form]}`);
  }
  return machine;
}
