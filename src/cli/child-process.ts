// Runs a command of the user's, without a shell.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { OptionError } from '../engine/pipelines/parse.ts';
import type { Ending } from '../engine/reduce/output.ts';
import { describeSystemError } from './files.ts';

const HAS_PROCESS_GROUPS = process.platform !== 'win32';

export interface ChildOptions {
  readonly input?: string;
  readonly env?: NodeJS.ProcessEnv;
  /** Kills the command and all that it started. */
  readonly signal: AbortSignal;
}

/** Throws an `OptionError` if the program cannot be started. */
export async function runChild(
  [program, ...args]: readonly string[],
  { input, env, signal }: ChildOptions,
): Promise<Ending> {
  const child = spawn(program, args, { env: { ...process.env, ...env }, detached: HAS_PROCESS_GROUPS });
  await once(child, 'spawn').catch((error: NodeJS.ErrnoException) => {
    throw new OptionError(`cannot run '${program}': ${describeSystemError(error)}`);
  });
  const kill = (): void => {
    try {
      process.kill(HAS_PROCESS_GROUPS ? -Number(child.pid) : Number(child.pid), 'SIGKILL');
    } catch {
      // It has just ended by itself.
    }
  };
  if (signal.aborted) kill();
  signal.addEventListener('abort', kill);
  // A command may end before it has read its input.
  child.stdin.on('error', () => {}).end(input);
  try {
    const [stdout, stderr] = await Promise.all([buffer(child.stdout), buffer(child.stderr), once(child, 'close')]);
    return { stdout, stderr: stderr.toString(), status: child.exitCode, signal: child.signalCode };
  } finally {
    signal.removeEventListener('abort', kill);
  }
}

const STOPS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** During `work`, the first Ctrl+C or request to end aborts the signal, and leaves the rest to `work`. */
export async function interruptibly<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  for (const name of STOPS) process.once(name, stop);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of STOPS) process.off(name, stop);
  }
}
