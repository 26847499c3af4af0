// Reads llc's or clang's assembly, or llvm-objdump's text, as code to show and to run.

import { sourceOrigin } from '../../../compiler/ir/origin.ts';
import type { Diagnostic, Span } from '../../../compiler/support/diagnostics.ts';
import type { Subtarget, WaveSize } from '../../../compiler/targets/amdgpu/isa/subtarget.ts';
import type { Listing } from '../../../compiler/text/listing.ts';
import { volume } from '../../../exec/launch/launch.ts';
import type { Answer } from '../../../protocol/index.ts';
import { emulated, type Executable } from '../../run/executable.ts';
import { remembering, type Code, type CodeFunction } from '../code.ts';
import { specialSgprs, subtargetNamed, summaryOf, type Stated } from '../figures.ts';
import { readDisassembly, type Disassembly } from './disassembly.ts';
import { effectsOf, effectsOfComment } from './effects.ts';
import { describeKernels, type KernelDescription } from './kernels.ts';
import { findBlocks, findFunctions, readRows, targetOf, type OutlinedFunction, type Row } from './outline.ts';

export interface AssemblyCode extends Code {
  readonly rows: readonly Row[];
  readonly kernels: readonly KernelDescription[];
  /** The processor that the text names, if it does. */
  readonly statedCpu: string | undefined;
  readonly waveSize: WaveSize | undefined;
  readonly isDisassembly: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

export interface AssemblyOptions {
  /** For text that does not name its processor. */
  readonly cpu?: string;
  /** Whether the user has the text in the editor, so that its lines can be pointed at. */
  readonly isSource: boolean;
  /** Its ids lie above this. */
  readonly usedIds: number;
}

const STATED_CPU = /^[ \t]*\.(?:amdgcn_target|amd_amdgpu_isa)\b.*?\b(gfx[\da-f]+(?:-\d+)?(?:-generic)?)/m;

export function readAssembly(text: string, options: AssemblyOptions): AssemblyCode {
  const lines = text.replace(/\r?\n$/, '').split(/\r?\n/);
  const disassembly = readDisassembly(lines);
  const plain = (disassembly?.lines ?? lines).join('\n');
  const rows = readRows(disassembly?.lines ?? lines);
  const outlines = new Map(findFunctions(rows).map((outline) => [outline.name, outline]));
  const kernels = describeKernels(plain);
  const statedCpu = STATED_CPU.exec(plain)?.[1];
  const cpu = statedCpu ?? options.cpu;
  const waveSize = statedWaveSize(plain);
  const named = subtargetNamed(cpu, waveSize);
  const subtarget = named && /:xnack-"/.test(plain) ? { ...named, mayReplay: false } : named;

  const functionNamed = remembering((name: string): CodeFunction | undefined => {
    const outline = outlines.get(name);
    if (!outline) return undefined;
    const own = rows.slice(outline.start, outline.end);
    const effects = own.map(({ statement }, at) => {
      const found = statement ? effectsOf(statement) : effectsOfComment(lines[outline.start + at]);
      const narrow = (registers: readonly string[]): string[] =>
        registers.map((each) => each.replace(/^vcc$/, 'vcc_lo'));
      return found && (subtarget?.waveSize ?? waveSize) === 32 ? { ...found, reads: narrow(found.reads) } : found;
    });
    const kernel = kernels.find((each) => each.name === name);
    const stated = statedOf(outline, lines, own, kernel, subtarget, disassembly);
    return {
      listing: listingOf(outline, lines, own, options),
      effects,
      lineNumbers: own.map((_, at) => outline.start + at + 1),
      summary: summaryOf(name, effects, stated, subtarget),
    };
  });
  return {
    kind: 'assembly',
    lines,
    rows,
    functionNames: [...outlines.keys()],
    functionNamed,
    kernels,
    statedCpu,
    waveSize: subtarget?.waveSize ?? waveSize,
    isDisassembly: disassembly !== undefined,
    executable: executableOf(plain, cpu, disassembly !== undefined),
    caveat: disassembly ? 'Disassembled code.' : 'Another compiler’s code; its size is as the text states it.',
    diagnostics: [...outlines.values()].flatMap((outline) => lostBranches(outline, lines, rows)),
  };
}

function statedWaveSize(text: string): WaveSize | undefined {
  const field = /\.amdhsa_wavefront_size32\s+([01])\b/.exec(text)?.[1];
  if (field) return field === '1' ? 32 : 64;
  if (/saveexec_b32|^\s*v_cmp\w+ vcc_lo,/m.test(text)) return 32;
  return /saveexec_b64|^\s*v_cmp\w+ vcc,/m.test(text) ? 64 : undefined;
}

function executableOf(text: string, cpu: string | undefined, isDisassembly: boolean): Answer<Executable> {
  if (!/^[ \t]*\.(?:amdhsa_kernel|amdgpu_pal_metadata)\b/m.test(text)) {
    const advice = isDisassembly ? "llvm-objdump's -D prints it" : 'llc writes one for -mtriple=amdgcn-amd-amdhsa';
    return { unavailable: `This code has no kernel descriptor, so nothing says how it starts. ${advice}.` };
  }
  if (cpu === undefined) return { unavailable: 'This code does not name its processor. Choose a target.' };
  if (isDisassembly && /\bs_getpc_b64\b/.test(text))
    return {
      unavailable: 'This code reaches functions or data by addresses that a disassembly lacks. Open its .s file.',
    };
  return emulated(text, { cpu });
}

export function spanOfLine(lines: readonly string[], row: number): Span {
  const text = lines[row].replace(/(?<=\S)\s*(?:;|\/\/).*|\s+$/, '');
  return { line: row + 1, column: Math.max(0, text.search(/\S/)) + 1, endColumn: text.length + 1 };
}

/** A line's id follows from its place in the file. A block without a line of its own takes one from a second range. */
function listingOf(
  { start, end }: OutlinedFunction,
  lines: readonly string[],
  rows: readonly Row[],
  { isSource, usedIds }: AssemblyOptions,
): Listing {
  const ids = Int32Array.from(rows, ({ label, statement }, at) =>
    label !== undefined || statement ? usedIds + start + at + 1 : 0,
  );
  const blocks = findBlocks(rows).map((block) => ({
    ...block,
    id: ids[block.start] + (rows[block.start].statement ? lines.length : 0),
    divergent: block.successors.length > 1 && block.successors.some(({ label }) => label.startsWith('exec')),
  }));
  const origins = isSource
    ? rows.map((_, at) => (ids[at] ? sourceOrigin(spanOfLine(lines, start + at)) : undefined))
    : [];
  return { language: 'asm', lines: lines.slice(start, end), ids, origins, localIds: new Map(), blocks };
}

/** The descriptor is what the hardware obeys, so it comes before the comments, unless they say that it is padded. */
function statedOf(
  { start, end, notesEnd }: OutlinedFunction,
  lines: readonly string[],
  rows: readonly Row[],
  kernel: KernelDescription | undefined,
  subtarget: Subtarget | undefined,
  disassembly: Disassembly | undefined,
): Stated {
  const notes = lines.slice(end, notesEnd).join('\n');
  const noted = (name: string): number | undefined => {
    const digits = new RegExp(String.raw`^; (?:${name})(?::| =) (\d+)(?!\S)`, 'm').exec(notes)?.[1];
    return digits === undefined ? undefined : Number(digits);
  };
  const field = (name: string): number | undefined => kernel?.fields.get(name);
  const numbered = disassembly ? undefined : field('next_free_sgpr');
  const special = specialSgprs(subtarget, field('reserve_vcc') !== 0, field('reserve_flat_scratch') !== 0);
  const usedVgprs = noted('TotalNumVgprs') ?? noted('NumVgprs');
  const usedSgprs = noted('(?:Total)?NumSgprs');
  const sgprs = numbered !== undefined && subtarget ? numbered + special : undefined;
  // llc reserves more registers than it uses to keep further waves out, and always at least one.
  const used = (reserved: number | undefined, padded: string, count: number | undefined): number | undefined =>
    reserved === noted(padded) ? (count ?? reserved) : (reserved ?? count);
  const vgprs = used(field('next_free_vgpr'), 'NumVGPRsForWavesPerEU', usedVgprs);
  return {
    isEntry: kernel !== undefined || rows.some(({ statement }) => statement?.mnemonic === 's_endpgm'),
    vgprs,
    sgprs: used(sgprs, 'NumSGPRsForWavesPerEU', usedSgprs),
    mostWaves: (field('next_free_vgpr') ?? 0) > Math.max(1, vgprs ?? 0) ? noted('Occupancy') : undefined,
    scratchBytes: field('private_segment_fixed_size') ?? noted('ScratchSize'),
    ldsBytes: field('group_segment_fixed_size') ?? noted('LDSByteSize'),
    codeBytes: disassembly?.sizes.slice(start, end).reduce((sum, size) => sum + size, 0) ?? noted('codeLenInByte'),
    workgroupSize: kernel?.requiredSize ? volume(kernel.requiredSize) : kernel?.mostLanes,
    isSizeFixed: kernel?.requiredSize !== undefined,
  };
}

function lostBranches(
  { name, start, end }: OutlinedFunction,
  lines: readonly string[],
  rows: readonly Row[],
): Diagnostic[] {
  const own = rows.slice(start, end);
  const labels = new Set(own.map(({ label }) => label));
  return own.flatMap(({ statement }, at) => {
    const target = targetOf(statement);
    if (target === undefined || labels.has(target)) return [];
    const message = `${name} has no label ${target}, so the graph lacks this edge`;
    return { severity: 'warning', message, span: spanOfLine(lines, start + at) };
  });
}
