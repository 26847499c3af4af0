import { OptionError, parsePipeline, printPipeline } from '../engine/pipelines/parse.ts';
import { findTarget } from '../engine/targets.ts';
import { encodeLink } from '../formats/link.ts';
import { createWorkspace, FormatError, type WorkspaceFields } from '../formats/workspace.ts';
import { DEFAULT_PORT, pageUrl } from './address.ts';
import type { Arguments, Command, FlagTable } from './arguments.ts';
import { readSourceText, writeOutput } from './files.ts';
import { Exit, Reporter } from './report.ts';
import { shaderWorkspace } from './shader-workspace.ts';

export const BASE_FLAG: FlagTable = {
  base: { value: 'URL', summary: `Where the playground is served (default ${pageUrl(DEFAULT_PORT)})` },
};

export const command: Command = {
  usage: 'link [FILE|-] [FLAGS]',
  summary: 'Print a link that opens the file in the playground',
  flags: {
    ...BASE_FLAG,
    mcpu: { value: 'TARGET', summary: "The target (default: the module's own)" },
    passes: { value: 'PIPELINE', summary: 'The passes to run before the backend' },
  },

  async run(args) {
    const base = baseOf(args);
    const cpu = args.value('mcpu');
    const target = cpu && findTarget(cpu).name;
    const pipeline = printPipeline(parsePipeline(args.value('passes') ?? ''));
    const pipelineMode = args.value('passes') === undefined ? 'automatic' : 'exact';
    const { name, text } = await readSourceText(args.file);
    const source = (await shaderWorkspace(name, text, args)) ?? { source: text };
    await writeOutput(`${await linkTo(base, { ...source, target, pipeline, pipelineMode }, new Reporter(name))}\n`);
    return Exit.success;
  },
};

export function baseOf(args: Arguments): string {
  const base = args.value('base') ?? pageUrl(DEFAULT_PORT);
  if (!URL.canParse(base))
    throw new OptionError(`-base takes a whole URL, such as https://example.org/, not '${base}'`);
  return base;
}

/** Ends the command if the work is too large for a link. */
export async function linkTo(base: string, fields: WorkspaceFields, reporter: Reporter): Promise<string> {
  const url = new URL(base);
  try {
    url.hash = await encodeLink(createWorkspace(fields));
  } catch (error) {
    if (error instanceof FormatError) reporter.fail(error.message);
    throw error;
  }
  return url.href;
}
