import { OptionError, parsePipeline, printPipeline } from '../engine/pipelines/parse.ts';
import { findTarget } from '../engine/targets.ts';
import { encodeLink } from '../formats/link.ts';
import { createWorkspace, FormatError } from '../formats/workspace.ts';
import { DEFAULT_PORT, pageUrl } from './address.ts';
import type { Command } from './arguments.ts';
import { readSourceText, writeOutput } from './files.ts';
import { Exit, Reporter } from './report.ts';
import { shaderWorkspace } from './shader-workspace.ts';

export const command: Command = {
  usage: 'link [FILE|-] [FLAGS]',
  summary: 'Print a link that opens the file in the playground',
  flags: {
    base: { value: 'URL', summary: `Where the playground is served (default ${pageUrl(DEFAULT_PORT)})` },
    mcpu: { value: 'TARGET', summary: "The target (default: the module's own)" },
    passes: { value: 'PIPELINE', summary: 'The passes to run before the backend' },
  },

  async run(args) {
    const base = args.value('base') ?? pageUrl(DEFAULT_PORT);
    if (!URL.canParse(base))
      throw new OptionError(`-base takes a whole URL, such as https://example.org/, not '${base}'`);
    const cpu = args.value('mcpu');
    const target = cpu && findTarget(cpu).name;
    const pipeline = printPipeline(parsePipeline(args.value('passes') ?? ''));
    const pipelineMode = args.value('passes') === undefined ? 'automatic' : 'exact';
    const { name, text } = await readSourceText(args.file);
    const source = (await shaderWorkspace(name, text, args)) ?? { source: text };
    const url = new URL(base);
    try {
      url.hash = await encodeLink(createWorkspace({ ...source, target, pipeline, pipelineMode }));
    } catch (error) {
      if (error instanceof FormatError) new Reporter(name).fail(error.message);
      throw error;
    }
    await writeOutput(`${url.href}\n`);
    return Exit.success;
  },
};
