// Turns what `llvm-objdump -d` or `-D` prints into plain assembly, line for line.

const SYMBOL = /^(?:[\da-f]{8,16} )?<(.*)>:$/;
const INSTRUCTION = /^\s+([a-z].*?)\s*\/\/ ([\dA-F]{8,16}): ((?:[\dA-F]{8} ?)+)/;
const NUMBERED_BRANCH = /^(s_c?branch\w*) (-?\d+)$/;
const PADDING = /^s_(?:nop 0|code_end)$/;
/** A descriptor holds only a rounded total of SGPRs, or none, so these fields do not say what the source said. */
const LOST_FIELD = /^\s*\.amdhsa_reserve_/;
const MOST_SGPRS = 106;

export interface Disassembly {
  readonly lines: string[];
  /** For each line, the bytes of its instruction. */
  readonly sizes: number[];
}

export function readDisassembly(printed: readonly string[]): Disassembly | undefined {
  if (!printed.some((line) => INSTRUCTION.test(line))) return undefined;
  const labelOf = (address: number): string => `.L${address.toString(16)}`;
  let [isCode, isInDescriptor, hasLeft] = [true, false, false];
  const targets = new Set<number>();
  const read = printed.map((line): { text: string; address?: number; size?: number } => {
    const section = /^Disassembly of section (\S+):/.exec(line)?.[1];
    if (section !== undefined) isCode = section.startsWith('.text');
    if (isInDescriptor || /^\s*\.amdhsa_kernel /.test(line)) {
      isInDescriptor = !line.includes('.end_amdhsa_kernel');
      return { text: LOST_FIELD.test(line) ? '' : line.replace(/(?<=next_free_sgpr )\d+/, String(MOST_SGPRS)) };
    }
    const symbol = SYMBOL.exec(line)?.[1];
    if (isCode && symbol !== undefined) {
      hasLeft = false;
      return { text: `${JSON.stringify(symbol)}:` };
    }
    const [, text, digits, encoding] = (isCode && INSTRUCTION.exec(line)) || [];
    if (text === undefined || (hasLeft && PADDING.test(text) && !targets.has(parseInt(digits, 16))))
      return { text: '' };
    hasLeft = /^s_(?:endpgm|setpc|branch)/.test(text);
    const [address, size] = [parseInt(digits, 16), 4 * encoding.trim().split(' ').length];
    const [, branch, distance] = NUMBERED_BRANCH.exec(text) ?? [];
    if (!branch) return { text: text.replace(/\blit\((\w+)\)/g, '$1'), address, size };
    const target = address + 4 + 4 * ((Number(distance) << 16) >> 16);
    targets.add(target);
    return { text: `${branch} ${labelOf(target)}`, address, size };
  });
  return {
    lines: read.map(({ text, address = -1 }) => (targets.has(address) ? `${labelOf(address)}: ${text}` : text)),
    sizes: read.map(({ size = 0 }) => size),
  };
}
