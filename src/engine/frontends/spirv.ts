// SPIR-V's text as a front end: it is read once, and each copy of the module is lowered from that.

import { verifyModule } from '../../compiler/analysis/verifier.ts';
import type { SpirvInstruction } from '../../compiler/frontend/spirv/instruction.ts';
import { lowerSpirv } from '../../compiler/frontend/spirv/lower/program.ts';
import { entryPointsOf, SpirvModule, type SpirvEntry } from '../../compiler/frontend/spirv/module.ts';
import { parseSpirv, tokenize } from '../../compiler/frontend/spirv/parse.ts';
import { Module } from '../../compiler/ir/module.ts';
import { InputError, type Diagnostic } from '../../compiler/support/diagnostics.ts';
import { MAX_SOURCE_BYTES, type ShaderSummary } from '../../protocol/index.ts';
import { hlslOptionsOf, specialisationsOf } from './dxc-flags.ts';
import type { Frontend, Reading, SourceInput } from './frontend.ts';
import { spirvQueries } from './spirv-queries.ts';

export const spirvFrontend: Frontend = {
  read: readSpirv,
  queries(source) {
    try {
      return spirvQueries(instructionsOf(source));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return spirvQueries([]);
    }
  },
};

const parsed = new WeakMap<SourceInput, readonly SpirvInstruction[]>();

function instructionsOf(source: SourceInput): readonly SpirvInstruction[] {
  if (source.text.length > MAX_SOURCE_BYTES) {
    const limit = MAX_SOURCE_BYTES / 2 ** 20;
    throw new InputError(`as text this module is over the limit of ${limit} MB; try 'spirv-opt --strip-debug'`);
  }
  const instructions = parsed.get(source) ?? parseSpirv(tokenize(source.text));
  parsed.set(source, instructions);
  return instructions;
}

const PROFILES = { vertex: 'vs', pixel: 'ps', compute: 'cs' } as const;

function stageName({ stage, declaration }: SpirvEntry): string {
  return stage === 'pixel' ? 'fragment' : (stage ?? declaration.word(0));
}

function listOf(entries: readonly SpirvEntry[]): string {
  return entries.map((entry) => `${entry.name} (${stageName(entry)})`).join(', ');
}

/** Entry points of different stages may share a name, so a profile's stage tells them apart. */
function candidates(entries: readonly SpirvEntry[], flags: readonly string[]): readonly SpirvEntry[] {
  const { entry: wanted, profile } = hlslOptionsOf(flags);
  const named = entries.filter(({ name }) => name === (wanted ?? name));
  const fitting = named.filter(({ stage }) => stage && (profile?.startsWith(PROFILES[stage]) ?? true));
  if (fitting.length > 0 || (named.length > 0 && !profile)) return fitting.length > 0 ? fitting : named.slice(0, 1);
  if (entries.length === 0) throw new InputError('this module has no OpEntryPoint', { line: 1, column: 1 });
  const asked = [wanted && `named '${wanted}'`, profile && `for ${profile}`].filter(Boolean).join(' ');
  throw new InputError(
    `there is no entry point ${asked}; the module has ${listOf(entries)}`,
    entries[0].declaration.span,
  );
}

function readSpirv(source: SourceInput): Reading {
  const flags = source.flags ?? [];
  const settings = specialisationsOf(flags);
  let shader: ShaderSummary = {
    language: 'SPIR-V',
    includedFiles: [],
    missingFiles: [],
    entryPoints: [],
    needsEntry: false,
  };
  const refusal = (diagnostic: Diagnostic): Reading => ({
    module: undefined,
    diagnostics: [diagnostic],
    copy: () => new Module(),
    description: 'SPIR-V',
    shader,
  });
  try {
    const instructions = instructionsOf(source);
    const entries = entryPointsOf(instructions);
    shader = { ...shader, entryPoints: entries.map(({ name, stage }) => ({ name, stage })) };
    const spirv = new SpirvModule(instructions);
    const [entry, ...others] = candidates(entries, flags);
    if (others.length > 0) {
      shader = { ...shader, needsEntry: true };
      const how = others.some(({ name }) => name === entry.name) ? '-E and -T, such as -T ps_6_0' : '-E';
      entry.declaration.refuse(
        `there are several entry points, so choose one with ${how}: ${listOf([entry, ...others])}`,
      );
    }
    shader = { ...shader, entry: entry.name, profile: stageName(entry) };
    const copy = (): Module => lowerSpirv(spirv, entry, settings);
    const module = copy();
    // Rules about dominance and the order of instructions are the same in both, so the IR's verifier checks them.
    const [problem] = verifyModule(module);
    if (problem) return refusal({ ...problem, message: `this is not valid SPIR-V: ${problem.message}` });
    return { module, diagnostics: [], copy, description: `SPIR-V, ${stageName(entry)} shader`, shader };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return refusal(error.diagnostic);
  }
}
