/** What a compiler made of some IR, in the form in which the reducer judges it. */
import { verifyModule } from '../../compiler/analysis/verifier.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import { parseModule } from '../../compiler/text/parser.ts';
import type { Module } from '../../compiler/ir/module.ts';
import type { Shader } from '../../compiler/targets/dxil/shader.ts';
import { interpret } from '../../exec/simt/interpret.ts';
import type { WaveSize } from '../../protocol/index.ts';
import { findCrash } from '../dump/crash.ts';
import { fileText } from '../paste/file-text.ts';
import { generatedAssembly, type Executable } from '../run/executable.ts';

export interface Code {
  readonly kind: 'ir' | 'assembly';
  readonly run: Executable['run'];
  /** Set when the code can only run at this size. */
  readonly waveSize?: WaveSize;
  /** What a command printed. */
  readonly text?: string;
}

/** The compiler died, never ended, or wrote invalid IR. */
export interface Crash {
  readonly kind: 'crash';
  /** A clause about the compiler. */
  readonly reason: string;
  /** The same for two crashes of one kind. */
  readonly signature: string;
}

/** It declined the input in the ordinary way, or printed something that cannot be read. */
export interface Refusal {
  readonly kind: 'refusal';
  readonly reason: string;
}

export type Output = Code | Crash | Refusal;

export interface CompilerUnderTest {
  compile(source: string): Promise<Output>;
  /** The finished shader, for a source that has yet to choose its registers. */
  settle(source: string): Shader | undefined;
}

/** How a command ended. */
export interface Ending {
  readonly stdout: Uint8Array;
  readonly stderr: string;
  /** Null if a signal ended it. */
  readonly status: number | null;
  readonly signal: string | null;
}

/** A shell reports a child's signal as this plus its number, and Windows an exception as far more. */
const SIGNAL_STATUS = 128;
const FRAMES_COMPARED = 8;
const ASSEMBLY = /^\s*\.(amdgcn_target|amdhsa_kernel|amdgpu_pal_metadata|text)\b/m;

export function irOutput(module: Module): Code {
  return { kind: 'ir', run: (launch, options) => interpret(module, launch, options) };
}

/** The names and numbers in a message change as the input shrinks, but not those of intrinsics. */
export function withoutParticulars(message: string): string {
  return message
    .replace(/(Cannot select: (?:intrinsic \S+|.*? = \w+)).*/, '$1')
    .replace(/[%@](?!llvm\.)(?:"[^"]*"|[\w.$-]+)|\b0x[\da-f]+\b|\b(?:t|bb\.)?\d+\b/gi, '_');
}

export function readEnding(ending: Ending): Output {
  const { stdout, stderr, status, signal } = ending;
  if (status === 0) return readPrinted(stdout);
  const crash = findCrash(stderr);
  if (!crash && status !== null && status <= SIGNAL_STATUS) {
    return { kind: 'refusal', reason: `fails with status ${status} and does not crash:\n${stderr.trimEnd()}` };
  }
  const death = signal ?? `status ${status}`;
  const where = crash?.pass === undefined ? '' : ` in ${crash.pass}`;
  const mark = crash?.reason === undefined ? topFrames(stderr) : withoutParticulars(crash.reason);
  return {
    kind: 'crash',
    reason: `crashes${where}: ${crash?.reason ?? death}`,
    signature: `${death}${where} ${mark}`,
  };
}

/** Without their addresses, which differ from run to run. */
function topFrames(stderr: string): string {
  const frames = stderr.match(/^ *#?\d+ .*\b0x[\da-f]{8,}.*/gm) ?? [];
  return frames
    .slice(0, FRAMES_COMPARED)
    .join('\n')
    .replace(/ 0x[\da-f]+/g, '');
}

function readPrinted(bytes: Uint8Array): Output {
  let text: string;
  try {
    text = fileText(bytes);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { kind: 'refusal', reason: 'prints bitcode that cannot be read; make it print text, as with -S' };
  }
  if (text.includes('\0')) return { kind: 'refusal', reason: 'prints a binary file; make it print text, as with -S' };
  if (!/\S/.test(text)) return { kind: 'refusal', reason: 'prints nothing; make it print its output, as with -o -' };
  if (ASSEMBLY.test(text)) {
    const waveSize = /^\s*(\.amdhsa_wavefront_size32\s+1|\.wavefront_size:\s+(32|0x20))\b/m.test(text) ? 32 : 64;
    return { kind: 'assembly', run: generatedAssembly(text).run, waveSize, text };
  }
  const { module, diagnostics } = parseModule(text, { missing: 'assume-in-fragment' });
  const error = diagnostics.find(({ severity }) => severity === 'error');
  if (error) {
    return { kind: 'refusal', reason: `prints neither IR nor assembly: line ${error.span?.line}: ${error.message}` };
  }
  const problem = verifyModule(module).at(0)?.message;
  if (problem === undefined) return { ...irOutput(module), text };
  return { kind: 'crash', reason: `prints invalid IR: ${problem}`, signature: withoutParticulars(problem) };
}
