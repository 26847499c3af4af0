// One line of LLVM's machine IR, as a dump or a `.mir` file prints it.

import { splitOutsideBrackets } from '../../../exec/wave/assembly/operands.ts';

/** Physical registers are spelled as in assembly. Every other operand stays as LLVM printed it. */
export interface MirInstruction {
  readonly opcode: string;
  readonly defs: readonly string[];
  readonly uses: readonly string[];
  readonly implicitDefs: readonly string[];
  readonly implicitUses: readonly string[];
  /** The registers whose values it needs: its uses of both kinds, without those marked `undef`. */
  readonly reads: readonly string[];
  /** What LLVM knows of the memory that it reaches. */
  readonly memory: string;
}

const INSTRUCTION = /^\s*(?:([^="]*[$%][^="]*?) = )?(?:[a-z][a-z-]* )*([A-Z][A-Z\d_]\w*)(?: (.*))?$/;
const FLAGS = /^(?:(?:implicit(?:-def)?|def|dead|killed|undef|internal|early-clobber|debug-use|renamable) )*/;
const TRAILER = /(?:^|, )(?:debug-location|debug-instr-number|pcsections|mmra|pre-instr-symbol|post-instr-symbol) .*/;

const SPECIAL_REGISTERS: ReadonlyMap<string, string> = new Map([
  ['flat_scr', 'flat_scratch'],
  ['flat_scr_lo', 'flat_scratch_lo'],
  ['flat_scr_hi', 'flat_scratch_hi'],
  ['sgpr_null', 'null'],
  ['sgpr_null64', 'null'],
]);

/** Undefined for a label, a comment, or anything else that is no instruction. */
export function parseInstruction(line: string): MirInstruction | undefined {
  const [code, memory = ''] = withoutComments(line).split(' :: ');
  const [, results = '', opcode, rest = ''] = INSTRUCTION.exec(code.replace(/ \{$/, '')) ?? [];
  if (!opcode) return undefined;
  const operands = splitOutsideBrackets(rest.replace(TRAILER, ''), ',').map(parseOperand);
  const having = (wanted: (flags: string) => boolean): string[] =>
    operands.filter(({ flags }) => wanted(flags)).map(({ text }) => text);
  return {
    opcode,
    defs: splitOutsideBrackets(results, ',').map((result) => parseOperand(result).text),
    uses: having((flags) => !flags.includes('implicit')),
    implicitDefs: having((flags) => /(?<!un)def /.test(flags)),
    implicitUses: having((flags) => flags.includes('implicit ')),
    reads: having((flags) => !/def |debug-use/.test(flags)),
    memory,
  };
}

function withoutComments(line: string): string {
  return line.replace(/"[^"]*"|\/\*.*?\*\/|;.*/g, (found) => (found.startsWith('"') ? found : '')).trimEnd();
}

function parseOperand(printed: string): { flags: string; text: string } {
  const flags = FLAGS.exec(printed)?.[0] ?? '';
  const text = printed.slice(flags.length);
  return { flags, text: text.startsWith('$') ? spellRegister(text) : text };
}

/** `$vgpr4_vgpr5` is `v[4:5]`. */
export function spellRegister(printed: string): string {
  const name = /\w+/.exec(printed)?.[0] ?? '';
  const parts = [...name.matchAll(/([sva])gpr(\d+)/g)];
  if (parts.length === 0) return SPECIAL_REGISTERS.get(name) ?? name;
  const [, bank, first] = parts[0];
  if (parts.length > 1) return `${bank}[${first}:${parts[parts.length - 1][2]}]`;
  return `${bank}${first}${name.endsWith('_lo16') ? '.l' : name.endsWith('_hi16') ? '.h' : ''}`;
}

export function isImmediate(operand: string): boolean {
  return /^-?\d+$/.test(operand);
}

/** The 32-bit registers of a tuple. */
export function wordsOf(register: string): string[] {
  const tuple = /^([sva])\[(\d+):(\d+)\]$/.exec(register);
  if (!tuple) return /^(?:vcc|exec|flat_scratch)$/.test(register) ? [`${register}_lo`, `${register}_hi`] : [register];
  const [first, last] = [Number(tuple[2]), Math.min(Number(tuple[3]), 255)];
  return Array.from({ length: last - first + 1 }, (_, at) => `${tuple[1]}${first + at}`);
}
