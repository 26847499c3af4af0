/**
 * Prints the module as the assembler reads it: code, descriptors, summaries, data and metadata.
 *
 * Upstream: AMDGPUAsmPrinter.
 */
import { codeObjectVersion } from '../../../analysis/code-object-version.ts';
import type { Module } from '../../../ir/module.ts';
import type { MachinePass } from '../../../pass/pass.ts';
import { InputError } from '../../../support/diagnostics.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import { hex } from '../mir/format-modifiers.ts';
import type { MachineFunction } from '../mir/function.ts';
import { ListingWriter } from '../mir/listing-writer.ts';
import type { MachineModule } from '../mir/module.ts';
import { machineModuleOf } from '../mir/pass.ts';
import { kernelDescriptor } from './descriptor.ts';
import { hsaMetadata } from './hsa-metadata.ts';
import { palMetadata } from './pal.ts';
import { printData } from './print-data.ts';
import { endLabel, listAssembly } from './print-function.ts';
import { describeSummary, summarize, type Summary } from './summary.ts';
import { linkageDirectives, spellSymbol } from './symbols.ts';

const CODE_OBJECT_VERSIONS = [4, 5, 6];

export const printAssembly: MachinePass = {
  name: 'amdgpu-asm-printer',
  summary: 'Print the assembly, with its descriptors and metadata',
  explanation:
    'Besides the instructions, the runtime needs to know how many registers and how much LDS and scratch memory each ' +
    'kernel takes, and which values to load into registers before it starts.',
  unit: 'machine',
  run(program, context) {
    const module = machineModuleOf(program, this.name, 'physical');
    const summaries = new Map(module.machineFunctions.map((fn) => [fn, summarize(fn)]));
    for (const [fn, { whyGuessed }] of summaries) {
      const reason = fn.kind === 'function' ? undefined : whyGuessed;
      if (reason) context.note(`the register figures of @${fn.source.name} are guesses, because ${reason}`, fn.source);
    }
    const writer = new ListingWriter();
    writer.writeAll(printHeader(module));
    [...summaries].forEach(([fn, summary], number) => printFunction(fn, summary, number, module, writer));
    writer.writeAll(printPadding(module.subtarget));
    writer.writeAll(printData(module.source));
    writer.writeAll(printMetadata(module, summaries));
    module.wholeListing = writer.finish('asm');
    module.assembly = `${writer.lines.join('\n')}\n`;
  },
};

/** The triple with all four parts, then the processor. */
function targetId({ triple, targetId: processor }: Subtarget): string {
  const [architecture, vendor = '', system = '', environment = ''] = triple.split('-');
  return [architecture, vendor, system, environment, processor].join('-');
}

function checkedVersion(module: Module): number {
  const version = codeObjectVersion(module);
  if (CODE_OBJECT_VERSIONS.includes(version)) return version;
  throw new InputError(`Reconverge writes code object versions ${CODE_OBJECT_VERSIONS.join(', ')}, and not ${version}`);
}

function printHeader({ subtarget, source }: MachineModule): string[] {
  const lines = ['\t.text'];
  if (subtarget.platform === 'hsa') lines.unshift(`\t.amdhsa_code_object_version ${checkedVersion(source)}`);
  if (subtarget.platform !== 'bare') lines.unshift(`\t.amdgcn_target "${targetId(subtarget)}"`);
  return lines;
}

function printFunction(
  fn: MachineFunction,
  summary: Summary,
  number: number,
  module: MachineModule,
  writer: ListingWriter,
): void {
  const { subtarget, source } = fn;
  if (fn.lds.size > subtarget.ldsBytes) {
    const message = `@${fn.name} uses ${fn.lds.size} bytes of LDS, and ${subtarget.cpu} gives a workgroup ${subtarget.ldsBytes}`;
    throw new InputError(message, source.origin.span);
  }
  const name = spellSymbol(source);
  const listing = listAssembly(fn, number);
  module.assemblyParts.set(fn, { listing: () => listing });
  writer.writeAll([
    ...linkageDirectives(source),
    `\t.p2align\t${fn.kind === 'function' ? 2 : 8}`,
    `\t.type\t${name},@function`,
  ]);
  writer.include(listing);
  writer.writeAll([
    `${endLabel(number)}:`,
    `\t.size\t${name}, ${endLabel(number)}-${name}`,
    ...(fn.kind === 'kernel' && subtarget.platform === 'hsa' ? kernelDescriptor(fn) : []),
    ...describeSummary(fn, summary),
    '',
  ]);
}

function printPadding({ codePadding, platform }: Subtarget): string[] {
  if (!codePadding || platform === 'bare') return [];
  const { lineBytes, lines, word } = codePadding;
  return [`\t.p2alignl ${Math.log2(lineBytes)}, ${hex(word)}`, `\t.fill ${(lines * lineBytes) / 4}, 4, ${hex(word)}`];
}

function printMetadata(
  { subtarget, source, machineFunctions }: MachineModule,
  summaries: ReadonlyMap<MachineFunction, Summary>,
): string[] {
  if (subtarget.platform === 'pal') return palMetadata(source, machineFunctions);
  return subtarget.platform === 'hsa' ? hsaMetadata(source, summaries, targetId(subtarget)) : [];
}
