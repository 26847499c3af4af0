// What `run` and `bisect` share: the launch file, and the flags that go with it.

import type { Options } from '../compiler/pass/pass.ts';
import { decodeText } from '../engine/paste/read-source.ts';
import type { Launch } from '../exec/launch/launch.ts';
import { parseLaunch } from '../exec/launch/parse-launch.ts';
import type { Arguments, FlagTable } from './arguments.ts';
import { compileOptions } from './compile.ts';
import { readInput } from './files.ts';
import { Reporter } from './report.ts';

export const LAUNCH_FLAGS: FlagTable = {
  launch: { value: 'FILE', summary: 'The grid and the arguments. Without it, they are made up from the signature' },
  kernel: { value: 'NAME', summary: 'The function to run, where the launch names none' },
  O0: { summary: 'With -mcpu, run the backend without its optimisations' },
};

/** What decides the compilation, apart from its target and passes. */
export function launchOptions(args: Arguments, launch: Launch | undefined): Options {
  return { ...compileOptions(args), waveSize: launch?.waveSize };
}

/** Ends the command if the file is not a valid launch. */
export async function readLaunch(args: Arguments): Promise<Launch | undefined> {
  const path = args.value('launch');
  if (path === undefined) return undefined;
  const { name, bytes } = await readInput(path);
  const text = decodeText(bytes);
  const launch = new Reporter(name, text).guard(() => parseLaunch(text));
  return { ...launch, kernel: launch.kernel ?? args.value('kernel') };
}
