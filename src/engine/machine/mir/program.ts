// Makes a kernel in machine IR, with the functions that it may call, into a file that the emulator can run.

import { reachableFrom } from '../../../compiler/graph/orders.ts';
import { hasAttribute } from '../../../compiler/ir/attributes.ts';
import { alignTo } from '../../../compiler/ir/data-layout.ts';
import type { Func } from '../../../compiler/ir/function.ts';
import type { Module } from '../../../compiler/ir/module.ts';
import { InputError } from '../../../compiler/support/diagnostics.ts';
import { printData } from '../../../compiler/targets/amdgpu/asm/print-data.ts';
import type { Subtarget } from '../../../compiler/targets/amdgpu/isa/subtarget.ts';
import { findEntry, isKernel } from '../../../exec/simt/entry.ts';
import { placed } from '../../../exec/wave/faults.ts';
import { findProcessor } from '../../../exec/wave/processors.ts';
import { functionsReached } from '../../bisect/subjects.ts';
import { describeKernel } from './descriptor.ts';
import { blockNumberOf, type MirFunction } from './function.ts';
import { wordsOf } from './instruction.ts';
import { spellInstruction, type Context } from './spell.ts';

export interface MirProgram {
  /** The IR that it was made from, which holds its data and its kernels' signatures. */
  readonly module: Module;
  readonly subtargetOf: (kernel: Func) => Subtarget | undefined;
  readonly parsed: (functionName: string) => MirFunction | undefined;
  /** The number by which the user knows a row of a function. */
  readonly lineOf: (functionName: string, row: number) => number;
}

export interface Spelled {
  readonly assembly: string;
  /** For each of its lines, the user's. */
  readonly lineNumbers: readonly number[];
}

/** Each frame starts afresh on this, so that its objects lie as far apart as LLVM assumes. */
const FRAME_ALIGNMENT = 256;

/** Throws an `InputError` if the kernel cannot be run. */
export function spellProgram(program: MirProgram, kernelName: string | undefined): Spelled {
  const { module, lineOf } = program;
  const source = findEntry(module, kernelName);
  const subtarget = program.subtargetOf(source);
  if (!isKernel(source) || subtarget?.platform !== 'hsa')
    throw new InputError('machine IR runs only from a kernel for amdgcn-amd-amdhsa');
  const functions = functionsReached(source)
    .filter(({ isDeclaration }) => !isDeclaration)
    .map(({ name }) => allocatedFunction(program, name));
  const processor = findProcessor(subtarget.cpu);
  const hasFrames = functions.every(({ stage }) => stage === 'framed');
  const hasUnboundedStack = isRecursive(functions) || functions.some(hasVariableFrame);
  if (hasUnboundedStack && !hasFrames && functions.some(({ frame }) => frame.length > 0))
    throw new InputError('recursion can be run only once prologepilog has laid out the stack');

  const lines = ['.text'];
  const lineNumbers = [1];
  const emit = (texts: readonly string[], line: number): void => {
    for (const text of texts) lineNumbers[lines.push(text) - 1] = line;
  };
  let stackBytes = 0;
  functions.forEach((fn, position) => {
    const stackObjects = new Map<number, number>();
    for (const { index, size, align } of fn.frame) {
      stackObjects.set(index, alignTo(stackBytes, align));
      stackBytes = alignTo(stackBytes, align) + size;
    }
    // A real frame has padding, and objects that the dump does not list.
    if (fn.frame.length > 0) stackBytes = alignTo(stackBytes + FRAME_ALIGNMENT, FRAME_ALIGNMENT);
    const labelOf = (block: string): string => `.LBB${position}_${block}`;
    const context: Context = {
      processor,
      waveSize: subtarget.waveSize,
      labelOf,
      stackObjects: hasFrames ? undefined : stackObjects,
    };
    emit([`${JSON.stringify(fn.name)}:`], lineOf(fn.name, 0));
    // A kernel with preloaded arguments starts after a header and its padding.
    if (position === 0 && source.arguments.some(({ attributes }) => hasAttribute(attributes, 'inreg')))
      emit(['s_nop 0', '.p2align 8'], lineOf(fn.name, 0));
    fn.lines.forEach((text, row) => {
      const [line, block, instruction] = [lineOf(fn.name, row), blockNumberOf(text), fn.instructions[row]];
      try {
        if (block !== undefined) emit([`${labelOf(block)}:`, `; %bb.${block}:`], line);
        else if (instruction) emit(spellInstruction(instruction, context), line);
      } catch (error) {
        throw placed(error, { line, column: 1 });
      }
    });
  });

  const vgprs = alignTo(highestRegister(functions, 'v') + 2, 8);
  const needs = {
    private_segment_fixed_size: stackBytes,
    uses_dynamic_stack: Number(hasUnboundedStack),
    enable_private_segment: Number(subtarget.hasArchitectedScratch || !hasFrames),
    next_free_sgpr: processor.scalarRegisters,
    next_free_vgpr: processor.hasAgprs ? 256 + highestRegister(functions, 'a') + 1 : Math.min(256, vgprs),
    accum_offset: 256,
  };
  const { descriptor, metadata } = describeKernel({
    source,
    subtarget,
    processor,
    liveIns: functions[0].liveIns,
    needs,
  });
  const note = ['.amdgpu_metadata', JSON.stringify({ 'amdhsa.kernels': [metadata] }), '.end_amdgpu_metadata'];
  emit([...descriptor, ...printData(module), ...note], lineOf(source.name, 0));
  return { assembly: lines.join('\n'), lineNumbers };
}

function allocatedFunction({ parsed }: MirProgram, name: string): MirFunction {
  const fn = parsed(name);
  if (!fn) throw new InputError(`there is no machine code for @${name} at this step`);
  if (fn.stage === 'virtual') throw new InputError('machine IR can be run only once its registers are allocated');
  return fn;
}

function hasVariableFrame({ lines }: MirFunction): boolean {
  return lines.some((line) => /fi#\d+: variable sized/.test(line));
}

/** A call through a pointer may reach any function but the kernel. */
function isRecursive(functions: readonly MirFunction[]): boolean {
  const calleesOf = ({ instructions }: MirFunction): MirFunction[] =>
    instructions.flatMap((instruction) => {
      if (!instruction || !/^SI_(?:CALL|TCRETURN)/.test(instruction.opcode)) return [];
      const named = functions.find(({ name }) => instruction.uses[1].replaceAll('"', '') === `@${name}`);
      return named ?? functions.slice(1);
    });
  return functions.some((fn) => reachableFrom(calleesOf(fn), calleesOf).has(fn));
}

/** Or -1. */
function highestRegister(functions: readonly MirFunction[], bank: 'v' | 'a'): number {
  let highest = -1;
  for (const instruction of functions.flatMap(({ instructions }) => instructions)) {
    const { defs = [], uses = [], implicitDefs = [], implicitUses = [] } = instruction ?? {};
    for (const operand of [...defs, ...uses, ...implicitDefs, ...implicitUses]) {
      const number = operand.startsWith(bank) ? Number.parseInt(wordsOf(operand).at(-1)?.slice(1) ?? '') : -1;
      if (number > highest) highest = number;
    }
  }
  return highest;
}
