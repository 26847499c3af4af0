/** Our own pipeline as the compiler under test, up to the step that bisecting blamed. */
import type { Module } from '../../compiler/ir/module.ts';
import { runPipeline, scheduledName } from '../../compiler/pass/driver.ts';
import type { StepSummary } from '../../protocol/index.ts';
import { startProgram, type Plan } from '../plan.ts';
import { generatedAssembly } from '../run/executable.ts';
import { settledShader } from '../run/settled-shader.ts';
import { irOutput, withoutParticulars, type CompilerUnderTest, type Output } from './output.ts';
import { readCandidate } from './shrink.ts';

/** The passes that follow the bad step are left out, since one of them may hide the mistake. */
export function ownCompiler(
  planOf: (module: Module) => Plan,
  summaries: readonly StepSummary[],
  badStep: number,
): CompilerUnderTest {
  const { name } = summaries[badStep];
  // The plan may depend on the module, so the step is known by its name and by how often that has run.
  const occurrence = summaries.slice(1, badStep + 1).filter((step) => step.name === name).length;

  function compile(source: string): Output {
    const module = readCandidate(source);
    const plan = planOf(module);
    const program = startProgram(module, plan);
    let runs = 0;
    for (const { scheduled, failure } of runPipeline(program, plan.passes, plan.options)) {
      if (failure) {
        const { message } = failure.diagnostic;
        if (!failure.bug) return { kind: 'refusal', reason: `refuses it: ${message}` };
        return { kind: 'crash', reason: `fails: ${message}`, signature: withoutParticulars(message) };
      }
      if (scheduledName(scheduled) !== name || ++runs < occurrence) continue;
      const { waveSize, cpu } = plan.options;
      if (!program.machine) return { ...irOutput(program.module), waveSize };
      const { assembly } = program.machine;
      if (assembly) return { kind: 'assembly', run: generatedAssembly(assembly, cpu).run, waveSize };
    }
    return { kind: 'refusal', reason: `no longer goes wrong in ${name}` };
  }

  return {
    compile: async (source) => compile(source),
    settle(source) {
      const module = readCandidate(source);
      return settledShader(module, planOf(module));
    },
  };
}
