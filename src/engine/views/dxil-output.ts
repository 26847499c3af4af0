import type { Module } from '../../compiler/ir/module.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import { writeContainer } from '../../compiler/targets/dxil/container/write.ts';
import { disassemble } from '../../compiler/targets/dxil/disassembly.ts';
import { listFunction } from '../../compiler/text/printer.ts';
import { isUnavailable, type Answer, type Assembly, type Line } from '../../protocol/index.ts';
import { CompiledSteps } from '../compiled-steps.ts';
import { planFor } from '../plan.ts';
import type { Steps } from '../steps.ts';
import { DXIL_TARGET } from '../targets.ts';

/** The way to GCN leaves that to DXIL just before its end, so the same passes run again, and go on to that end. */
export function dxilOnTheWay(steps: Steps): Answer<Assembly> {
  if (!(steps instanceof CompiledSteps)) return { unavailable: 'A dump has no DXIL of ours.' };
  const { passes, backendStart, options } = steps.plan;
  const module = steps.readModule();
  const request = { passes: passes.slice(0, backendStart), exact: true, optLevel: options.optLevel };
  const toDxil = new CompiledSteps(planFor(module, { ...request, target: DXIL_TARGET.name }), steps.readModule);
  const summaries = [...toDxil.run(module)];
  const { name, failure } = summaries[summaries.length - 1];
  if (failure) return { unavailable: `There is no DXIL, because ${name} failed: ${failure.message}.` };

  // What is made after the two ways part has ids that mean something else in the other views.
  const fork = summaries.findIndex((step) => step.name !== steps.summaries.at(step.index)?.name);
  const shared = new Set(
    toDxil.functionNames().flatMap((functionName) => {
      const listed = toDxil.listing(Math.max(fork - 1, 0), functionName);
      return isUnavailable(listed) ? [] : [...listed.listing.ids];
    }),
  );
  const output = dxilOutput(module);
  return { ...output, lines: output.lines.map((line) => (shared.has(line.id ?? 0) ? line : { text: line.text })) };
}

/** The DXIL target's output. When there is no container, a comment above the text says why. */
export function dxilOutput(module: Module): Assembly {
  const view = (text: string): Assembly => ({ language: 'llvm', summaries: [], lines: linkedLines(module, text) });
  const text = disassemble(module);
  try {
    return { ...view(text), container: writeContainer(module) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return view(`; There is no container: ${error.message}.\n${text}`);
  }
}

/** Gives the lines of each function their ids, so that the selection shows here too. */
function linkedLines(module: Module, text: string): Line[] {
  const lines: Line[] = text
    .trimEnd()
    .split('\n')
    .map((line) => ({ text: line }));
  const isHeader = (line: string): boolean => line.startsWith('define ');
  const headers = [...lines.keys()].filter((at) => isHeader(lines[at].text));
  module.definitions().forEach((fn, index) => {
    const listing = listFunction(fn);
    const first = headers[index] - listing.lines.findIndex(isHeader);
    listing.ids.forEach((id, at) => {
      const span = listing.origins[at]?.span;
      if (id !== 0) lines[first + at] = { ...lines[first + at], id, sourceLine: span?.line, sourceFile: span?.file };
    });
  });
  return lines;
}
