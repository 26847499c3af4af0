// One run of the user's compiler.

import { findCrash } from '../../engine/dump/crash.ts';
import { countBanners } from '../../engine/dump/sections.ts';
import { withAssembly } from '../../engine/dump/with-assembly.ts';
import { decodeText } from '../../engine/paste/read-source.ts';
import { runChild, type ChildOptions } from '../child-process.ts';

export interface Take {
  /** Undefined if the compiler stopped before its first pass. */
  readonly dump: string | undefined;
  readonly hasAssembly: boolean;
  /** What the compiler had to say besides the dump. */
  readonly messages: string;
  /** The first line of that which tells why it failed, if it did. */
  readonly problem: string | undefined;
}

const DIAGNOSTIC = /^(?![\s;@!%]).*\b(?:error|warning): .*/gim;

export async function take(words: readonly string[], options: ChildOptions): Promise<Take> {
  const { stdout, stderr, status, signal } = await runChild(words, options);
  const printed = decodeText(stdout);
  const hasPasses = countBanners(stderr, 1) > 0;
  const death = signal === null ? `it ended with status ${status}` : `it was ended by ${signal}`;
  const diagnostics = stderr.match(DIAGNOSTIC) ?? [];
  const failure = diagnostics.find((line) => /\berror: /i.test(line)) ?? findCrash(stderr)?.reason ?? death;
  const problem = status === 0 ? undefined : failure;
  if (!hasPasses)
    return { dump: undefined, hasAssembly: false, messages: stderr, problem: problem ?? 'it ran no pass' };

  const hasAssembly = status === 0 && /^\s*\.(amdgcn_target|amdgpu_pal_metadata|amd_amdgpu_isa)\b/m.test(printed);
  // A shell would have said this, and without it a silent death looks like the last pass.
  const log = signal !== null && !findCrash(stderr) ? `${stderr}\nStack dump:\n` : stderr;
  const messages = diagnostics.map((line) => `${line}\n`).join('');
  return { dump: hasAssembly ? withAssembly(log, printed) : log, hasAssembly, messages, problem };
}
