/** The operand of `s_delay_alu`, which holds what the next instruction waits for, and perhaps what a later one does. */

export interface Delay {
  readonly kind: 'vector' | 'transcendental' | 'scalar';
  /** In instructions of that kind, where 1 is the last. For the scalar unit, in cycles. */
  readonly distance: number;
}

/** How many instructions after the first the second can be. */
export const MOST_SKIPPED = 5;

const KINDS = {
  scalar: { base: 8, name: 'SALU_CYCLE' },
  transcendental: { base: 4, name: 'TRANS32_DEP' },
  vector: { base: 0, name: 'VALU_DEP' },
} as const;

export function delayOperand(first: Delay, skipped = 0, second?: Delay): number {
  const codeOf = ({ kind, distance }: Delay): number => KINDS[kind].base + distance;
  return codeOf(first) | (skipped << 4) | ((second ? codeOf(second) : 0) << 7);
}

export function spellDelayOperand(operand: number): string {
  const spell = (code: number): string => {
    const { base, name } = Object.values(KINDS).find((kind) => code > kind.base) ?? KINDS.vector;
    return `${name}_${code - base}`;
  };
  const [first, skipped, second] = [operand & 15, (operand >> 4) & 7, operand >> 7];
  if (second === 0) return `instid0(${spell(first)})`;
  const skip = ['SAME', 'NEXT'].at(skipped) ?? `SKIP_${skipped - 1}`;
  return `instid0(${spell(first)}) | instskip(${skip}) | instid1(${spell(second)})`;
}
