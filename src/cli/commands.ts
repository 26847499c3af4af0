import { existsSync } from 'node:fs';
import { inspect } from 'node:util';
import { version } from '../../package.json';
import { didYouMean } from '../compiler/support/nearest.ts';
import { OptionError } from '../engine/pipelines/parse.ts';
import { Arguments, beforeDashes, columns, helpFor, type Command } from './arguments.ts';
import { Exit, ReportedError } from './report.ts';

/** Each is loaded when it is needed, to keep start-up short. */
const COMMANDS = new Map<string, () => Promise<{ command: Command }>>([
  ['serve', () => import('./serve.ts')],
  ['capture', () => import('./capture/capture.ts')],
  ['opt', () => import('./opt.ts')],
  ['llc', () => import('./llc.ts')],
  ['dxc', () => import('./dxc.ts')],
  ['run', () => import('./run.ts')],
  ['bisect', () => import('./bisect.ts')],
  ['reduce', () => import('./reduce.ts')],
  ['link', () => import('./link.ts')],
]);

const isHelp = (arg: string | undefined): boolean => /^(--?help|-h)$/.test(arg ?? '');

/** Resolves to the exit code. */
export async function runCommandLine(args: readonly string[]): Promise<number> {
  try {
    return await dispatch(args);
  } catch (error) {
    if (error instanceof ReportedError) return Exit.badInput;
    if (error instanceof OptionError) {
      process.stderr.write(`reconverge: error: ${error.message}\n`);
      return Exit.usage;
    }
    process.stderr.write(`reconverge: internal error; please report it with your input\n${inspect(error)}\n`);
    return Exit.bug;
  }
}

async function dispatch(args: readonly string[]): Promise<number> {
  const [first = ''] = args;
  if (/^--?version$/.test(first)) return print(`reconverge ${version}\n`);
  if (isHelp(first) || first === 'help') return print(await overview());

  const named = COMMANDS.get(first);
  if (!named && /^\w+$/.test(first) && !existsSync(first)) {
    throw new OptionError(`unknown command '${first}'${didYouMean(first, [...COMMANDS.keys()])}`);
  }
  const { command } = await (named ? named() : import('./serve.ts'));
  const rest = named ? args.slice(1) : args;
  if (beforeDashes(rest).some(isHelp)) return print(helpFor(command));
  const given = new Arguments(rest, command);
  for (const word of given.strayWords) {
    process.stderr.write(`reconverge: warning: '${word}' is neither a flag nor a file, and is ignored as in DXC\n`);
  }
  return command.run(given);
}

async function overview(): Promise<string> {
  const rows = await Promise.all([...COMMANDS].map(async ([name, load]) => [name, (await load()).command.summary]));
  return `usage: reconverge [COMMAND] [FILE] [FLAGS]\n\n${columns(rows)}\nThe default is serve. Each command takes --help.\n`;
}

function print(text: string): number {
  process.stdout.write(text);
  return Exit.success;
}
