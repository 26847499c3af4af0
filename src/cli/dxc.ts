import { writeContainer } from '../compiler/targets/dxil/container/write.ts';
import { printModule } from '../compiler/text/printer.ts';
import { effortOf } from '../engine/frontends/dxc-flags.ts';
import { hlslFrontend, preprocess } from '../engine/frontends/hlsl.ts';
import { languageOf, loadFrontend } from '../engine/frontends/index.ts';
import { outputText } from '../engine/output.ts';
import { parsePipeline } from '../engine/pipelines/parse.ts';
import { planFor } from '../engine/plan.ts';
import { DXIL_TARGET } from '../engine/targets.ts';
import type { Command } from './arguments.ts';
import { compileFlags, compileOptions, runPlan } from './compile.ts';
import { writeOutput } from './files.ts';
import { inputOf, readSourceFile } from './input.ts';
import { Exit } from './report.ts';

export const command: Command = {
  usage: 'dxc [FILE|-] [-T PROFILE] [-E ENTRY] [-Fo CONTAINER] [-Fc LISTING] [FLAGS]',
  summary: "Compile HLSL to DXIL, with DXC's flags",
  flags: {
    passes: { value: 'PIPELINE', summary: 'Passes to run in place of default<shader>' },
    ...compileFlags(),
  },
  dxcFlags: {
    Fo: { value: 'FILE', summary: 'Write a container' },
    Fc: { value: 'FILE', summary: 'Write the DXIL as text. With neither, it is printed' },
    P: { summary: 'Print the text after the preprocessor, and stop' },
    Fi: { value: 'FILE', summary: 'With -P, write it here' },
  },

  async run(args) {
    const file = await readSourceFile(args);
    const [container, listing = args.value('o')] = [args.value('Fo'), args.value('Fc')];
    if (args.isSet('P')) {
      const { text, diagnostics } = file.reporter.guard(() => preprocess(file.source));
      file.reporter.report(diagnostics);
      await writeOutput(text, args.value('Fi') ?? listing);
      return Exit.success;
    }
    const input = inputOf(file, languageOf(file.source) === 'ir' ? hlslFrontend : await loadFrontend(file.source));
    const { module, reporter, reading } = input;
    if (effortOf(args.shaderFlags) === 'front-end') {
      await writeOutput(printModule(module), listing ?? container);
      return Exit.success;
    }
    if (!reading.shader?.entry) reporter.fail('there is no entry point; name one with -E and its stage with -T');
    const passes = parsePipeline(args.value('passes') ?? '');
    const program = runPlan(
      input,
      planFor(module, { ...compileOptions(args), target: DXIL_TARGET.name, passes }),
      args,
    );
    if (container !== undefined)
      await writeOutput(
        reporter.guard(() => writeContainer(module)),
        container,
      );
    if (listing !== undefined || container === undefined) await writeOutput(outputText(program), listing);
    return Exit.success;
  },
};
