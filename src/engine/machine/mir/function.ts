// One function of LLVM's machine IR, and how far its backend has taken it.

import { parseInstruction, spellRegister, type MirInstruction } from './instruction.ts';

/** `unframed` code has its registers, but its stack objects have no addresses and its calls save nothing. */
export type Stage = 'virtual' | 'unframed' | 'framed';

export interface FrameObject {
  readonly index: number;
  readonly size: number;
  readonly align: number;
}

export interface MirFunction {
  readonly name: string;
  readonly lines: readonly string[];
  /** For each line. */
  readonly instructions: readonly (MirInstruction | undefined)[];
  readonly frame: readonly FrameObject[];
  /** The registers that it expects its caller or the hardware to have filled. */
  readonly liveIns: readonly string[];
  readonly stage: Stage;
}

/** Memory operands and comments may speak of what the code no longer has. */
const VIRTUAL_REGISTER = /^[^:;"\n]*?(?<!\S)%(?!bb\.|(?:fixed-)?stack\.|ir[.-]|const\.|jump-table\.|subreg\.)\w/m;
const UNFRAMED = /^(?![^\n]*DBG_)[^:;\n]*(?:%(?:fixed-)?stack\.\d|ADJCALLSTACK)/m;

export function stageOf(text: string): Stage {
  if (VIRTUAL_REGISTER.test(text)) return 'virtual';
  return UNFRAMED.test(text) ? 'unframed' : 'framed';
}

/** `lines` are as a dump prints them, without slot indexes. */
export function parseFunction(name: string, lines: readonly string[]): MirFunction {
  const body = lines.findIndex((line) => blockNumberOf(line) !== undefined);
  const header = lines.slice(0, Math.max(body, 0)).join('\n');
  const liveIns = /^Function Live Ins: (.*)/m.exec(header)?.[1].match(/\$\w+/g) ?? [];
  return {
    name,
    lines,
    instructions: lines.map((line, row) => (body >= 0 && row > body ? parseInstruction(line) : undefined)),
    frame: Array.from(header.matchAll(/fi#(\d+): (?:id=\d+ )?size=(\d+), align=(\d+)/g), ([, index, size, align]) => ({
      index: Number(index),
      size: Number(size),
      align: Math.max(1, Number(align)),
    })),
    liveIns: liveIns.map(spellRegister),
    stage: stageOf(lines.join('\n')),
  };
}

export function blockNumberOf(line: string): string | undefined {
  return /^\s*bb\.(\d+)/.exec(line)?.[1];
}
