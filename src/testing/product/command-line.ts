import { vi } from 'vitest';
import { runCommandLine } from '../../cli/commands.ts';

/** Runs the command line in this process and collects what it prints. */
export async function reconverge(...args: string[]): Promise<{ code: number; out: string; err: string }> {
  const spies = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, 'write').mockReturnValue(true));
  try {
    const code = await runCommandLine(args);
    const [out, err] = spies.map(({ mock }) => mock.calls.map(([chunk]) => String(chunk)).join(''));
    return { code, out, err };
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}
