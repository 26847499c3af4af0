// Functions in machine IR as code to show and to run.

import { flatWorkgroupSizes, requiredWorkgroupSize } from '../../../compiler/analysis/workgroup-size.ts';
import type { Func } from '../../../compiler/ir/function.ts';
import type { Module } from '../../../compiler/ir/module.ts';
import { InputError } from '../../../compiler/support/diagnostics.ts';
import type { Subtarget } from '../../../compiler/targets/amdgpu/isa/subtarget.ts';
import { statedProcessor, statedWaveSizes } from '../../../compiler/targets/amdgpu/target-attributes.ts';
import type { Listing } from '../../../compiler/text/listing.ts';
import { isKernel } from '../../../exec/simt/entry.ts';
import type { Checks } from '../../../exec/wave/checks/hazards.ts';
import { isUnavailable, type Answer } from '../../../protocol/index.ts';
import { emulated, type Executable } from '../../run/executable.ts';
import { remembering, type Code, type CodeFunction, type Effects } from '../code.ts';
import { subtargetNamed, summaryOf } from '../figures.ts';
import { ldsBytesOf } from './descriptor.ts';
import type { MirFunction } from './function.ts';
import type { MirInstruction } from './instruction.ts';
import { spellProgram } from './program.ts';
import { mnemonicOf } from './spell-alu.ts';
import { isMemoryAccess, memoryMnemonicOf } from './spell-memory.ts';
import { hasNoCode } from './spell.ts';

export interface MirSource {
  /** The whole text. */
  readonly lines: readonly string[];
  readonly functionNames: readonly string[];
  readonly parsed: (name: string) => MirFunction | undefined;
  readonly listing: (name: string) => Listing;
  /** The number in the whole text of a row of a function. */
  readonly lineOf: (name: string, row: number) => number;
  /** The IR that it was made from. */
  readonly module: Answer<Module>;
  /** For functions whose IR names no processor. */
  readonly cpu: string | undefined;
  /** What to say if nothing names one. */
  readonly lacksCpu: string;
  readonly checks: Checks;
  readonly caveat: string;
}

export function mirCode(source: MirSource): Code {
  const { lines, functionNames, module, caveat } = source;
  const functionNamed = remembering((name: string): CodeFunction | undefined => {
    const fn = source.parsed(name);
    if (!fn) return undefined;
    const effects = fn.instructions.map((instruction) => instruction && effectsOf(instruction));
    const ir = isUnavailable(module) ? undefined : module.findFunction(name);
    const isEntry = fn.instructions.some((instruction) => instruction?.opcode === 'S_ENDPGM');
    const stated = {
      isEntry,
      ldsBytes: ir && isKernel(ir) ? ldsBytesOf(ir) : undefined,
      workgroupSize: ir && flatWorkgroupSizes(ir)[1],
      isSizeFixed: ir && requiredWorkgroupSize(ir) !== undefined,
    };
    return {
      listing: source.listing(name),
      effects,
      lineNumbers: fn.lines.map((_, row) => source.lineOf(name, row)),
      summary: fn.stage === 'virtual' ? undefined : summaryOf(name, effects, stated, subtargetOf(ir, fn, source.cpu)),
    };
  });
  return { kind: 'machine', lines, functionNames, functionNamed, executable: executableOf(source), caveat };
}

function subtargetOf(
  ir: Func | undefined,
  fn: MirFunction | undefined,
  cpu: string | undefined,
): Subtarget | undefined {
  const narrowsExec = fn?.lines.some((line) => /\$exec = S_\w+_B64|SAVEEXEC_B64/.test(line));
  const waveSize = (ir && statedWaveSizes(ir).at(0)) ?? (narrowsExec ? 64 : undefined);
  return subtargetNamed((ir && statedProcessor(ir)) ?? cpu, waveSize, ir?.module.triple);
}

function effectsOf(instruction: MirInstruction): Effects | undefined {
  const { opcode, defs, implicitDefs, reads } = instruction;
  if (opcode === 'IMPLICIT_DEF') return { mnemonic: undefined, reads: [], writes: defs };
  if (hasNoCode(instruction)) return undefined;
  // A write of part of a tuple names the whole tuple too, to keep LLVM's own liveness simple.
  const isOwn = (register: string): boolean => opcode === 'SI_CALL' || !/^[sva]\[/.test(register);
  const isPassed = /CALL|RETURN|_return|MOVREL|INDIRECT/.test(opcode);
  return {
    mnemonic: isMemoryAccess(opcode) ? memoryMnemonicOf(instruction) : mnemonicOf(opcode.replace(/_soft$/, '')),
    reads: reads.filter((register) => isPassed || isOwn(register) || instruction.uses.includes(register)),
    writes: [...defs, ...implicitDefs.filter(isOwn)],
    kind: defs.some((register) => /\.[lh]$/.test(register)) ? 'partial' : undefined,
  };
}

function executableOf(source: MirSource): Answer<Executable> {
  const { module, parsed, lineOf, checks } = source;
  if (isUnavailable(module)) return module;
  const kernel = module.definitions().find(isKernel) ?? module.definitions().at(0);
  const cpu = (kernel && statedProcessor(kernel)) ?? source.cpu;
  if (cpu === undefined) return { unavailable: source.lacksCpu };
  if (!subtargetNamed(cpu)) return { unavailable: `The emulator does not run ${cpu}.` };
  const spelledFor = remembering((name: string | undefined) =>
    spellProgram({ module, parsed, lineOf, subtargetOf: (ir) => subtargetOf(ir, parsed(ir.name), cpu) }, name),
  );
  const executableFor = (name: string | undefined): Executable => {
    const { assembly, lineNumbers } = spelledFor(name);
    return emulated(assembly, { cpu, unfinished: { checks, lineNumbers } });
  };
  return {
    fingerprint({ kernel: name }) {
      try {
        return JSON.stringify(checks) + spelledFor(name).assembly;
      } catch (error) {
        if (error instanceof InputError) return undefined;
        throw error;
      }
    },
    run: (launch, options) => executableFor(launch.kernel).run(launch, options),
    *running(launch, options) {
      return yield* executableFor(launch.kernel).running(launch, options);
    },
    start: (launch, options) => executableFor(launch.kernel).start(launch, options),
  };
}
