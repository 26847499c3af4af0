/**
 * What a row of the opcode table says, and the notation that rows are written in.
 *
 * A signature reads `results = operands`, both in assembly order. Its words are:
 *
 *   v1 v2 … s1 … a1 … a tuple of that many VGPRs, SGPRs or AGPRs; with `?`, it may be `OFF`
 *   v*                any number of VGPRs
 *   b16 b32 b64       an integer source: a constant, an SGPR or, on the vector unit, a VGPR
 *   f16 f32 f64       a float source, which also takes `neg` and `abs`
 *   ss                an SGPR or an inline constant
 *   mask              a lane mask; `vcc` is one that the allocator must put in VCC
 *   imm               a number held in the instruction; `k` is a constant that is always a literal
 *   label, symbol     a block, a global
 *   ...               any number of operands of any kind (pseudo-instructions only)
 */
import { assert } from '../../../support/assert.ts';
import type { AccessKind } from './caches.ts';
import type { Extension } from './extensions.ts';

export type Bank = 'sgpr' | 'vgpr' | 'agpr';
export type SourceType = 'b16' | 'b32' | 'b64' | 'f16' | 'f32' | 'f64';

export type Slot =
  | { readonly kind: 'register'; readonly bank: Bank; readonly width: number; readonly optional: boolean }
  | { readonly kind: 'source'; readonly type: SourceType; readonly width: 1 | 2 }
  | { readonly kind: 'mask'; readonly inVcc: boolean }
  | { readonly kind: 'scalar' | 'immediate' | 'literal' | 'label' | 'symbol' };

export const ANY_WIDTH = 0;

export function registerSlot(bank: Bank, width: number, optional: boolean): Slot {
  return { kind: 'register', bank, width, optional };
}

export function isFloatSource(slot: Slot): boolean {
  return slot.kind === 'source' && (slot.type === 'f32' || slot.type === 'f16' || slot.type === 'f64');
}

const UNITS = {
  sop1: 'salu',
  sop2: 'salu',
  sopk: 'salu',
  sopc: 'salu',
  sopp: 'control',
  smem: 'smem',
  vop1: 'valu',
  vop2: 'valu',
  vopc: 'valu',
  vop3: 'valu',
  vintrp: 'valu',
  vinterp: 'valu',
  ldsdir: 'attribute',
  ds: 'lds',
  mubuf: 'vmem',
  mimg: 'vmem',
  flat: 'vmem',
  global: 'vmem',
  scratch: 'vmem',
  exp: 'export',
  pseudo: 'pseudo',
} as const;

/** vop1, vop2 and vopc have a 32-bit form and a 64-bit (vop3) form; shrinking picks one. */
export type Encoding = keyof typeof UNITS;
export type Unit = (typeof UNITS)[Encoding];

/** The kinds of load and store that move plain bytes. `private` becomes `buffer` or `scratch`. */
export type TransferFamily = 's' | 's_buffer' | 'ds' | 'global' | 'flat' | 'buffer' | 'scratch' | 'private';

/** One of a family that differs only in how much it moves. `transferOpcode` finds the others. */
export interface Transfer {
  readonly family: TransferFamily;
  readonly bytes: number;
  /** Of a load of less than a word. */
  readonly signed?: boolean;
}

export interface MemoryClass {
  readonly space: 'scalar' | 'lds' | 'global' | 'flat' | 'buffer' | 'image' | 'private';
  readonly access: AccessKind;
  readonly transfer?: Transfer;
  /** It reaches two places in LDS, and has an offset for each. */
  readonly isPaired?: boolean;
}

export type ShiftKind = 'lshl' | 'lshr' | 'ashr';
export type Logic = 'and' | 'or' | 'xor' | 'nand' | 'nor' | 'xnor' | 'andn2' | 'orn2';
export type Condition = 'scc0' | 'scc1' | 'vccz' | 'vccnz' | 'execz' | 'execnz';

/** `d = a * b + c`, where `a` has `rows` rows of `depth` elements, and all four are spread over the wave's lanes. */
export interface MatrixProduct {
  readonly kind: 'mfma' | 'wmma';
  readonly rows: number;
  readonly depth: number;
  /** How many independent products it does at once. */
  readonly blocks: number;
  readonly inputBits: number;
  readonly outputBits: number;
  /** It works on whole f32 or f64 values, and not on several narrower ones at once. */
  readonly isFullPrecision: boolean;
}

export interface Traits {
  /** Every processor has it, unless this says otherwise. */
  readonly needs?: Extension;
  /** How it is spelled, if not as its name. */
  readonly spelling?: string;
  /** Other spellings, oldest first. The last whose extension the processor has counts. */
  readonly respellings?: Partial<Record<Extension, string>>;
  /** The branch or the compare with the opposite outcome. */
  readonly inverse?: string;
  /** What a conditional branch tests. */
  readonly condition?: Condition;
  /** `relation` and `type` as the names of compares spell them: `lt`, `u32`. */
  readonly compare?: { readonly relation: string; readonly type: string };
  /** `amount` is the position of that source. */
  readonly shift?: { readonly kind: ShiftKind; readonly bits: number; readonly amount: 0 | 1 };
  /** A bitwise operation of the scalar unit. */
  readonly logic?: Logic;
  readonly extreme?: { readonly which: 'min' | 'max'; readonly type: string };
  /** How many low bits of each source it reads, where that is less than the source has. */
  readonly sourceBits?: readonly number[];
  /** A cache instruction that a counter takes for this kind of access. */
  readonly countsAs?: 'load' | 'store';
  /** Its result takes longer to reach other instructions. */
  readonly isDot?: boolean;
  /** Its result takes the place of `c`, and shares no register with `a` or `b`. */
  readonly matrix?: MatrixProduct;
  /** Its first operand names a field of a hardware register. */
  readonly hardwareRegister?: 'read' | 'write';
  /** The opcode that gives the same result with the first two sources swapped; it may be this one. */
  readonly swapped?: string;
  /** The 32-bit form exists only on a processor that has one of these. */
  readonly shortWith?: readonly Extension[];
  /** Only the 32-bit form exists, and it is spelled without a suffix. */
  readonly shortOnly?: boolean;
  /** The operand that shares its registers with the first result, and is not printed. */
  readonly tied?: number;
  /** Results must not overlap operands. */
  readonly earlyClobber?: boolean;
  /** Works on the halves of its sources, which therefore cannot be constants. */
  readonly packed?: boolean;
  /** The result has 16 bits although no source has. */
  readonly narrows?: boolean;
  readonly readsScc?: boolean;
  readonly writesScc?: boolean;
  readonly readsM0?: boolean;
  /** `restore` wakes lanes and belongs to a block's head; `narrow` parks lanes and starts its tail. */
  readonly writesExec?: 'restore' | 'narrow';
  readonly memory?: MemoryClass;
  /** Must stay even if no result is used. Stores, atomics, branches and EXEC writes need not say so. */
  readonly hasSideEffects?: boolean;
  /** The result depends on which lanes are active, so it cannot move to, or be reused under, another EXEC. */
  readonly crossLane?: boolean;
  /** Runs on the transcendental unit. */
  readonly transcendental?: boolean;
  /** It reaches the one register of a tuple that M0 picks, so assembly names only the first. */
  readonly isIndexed?: boolean;
  /** Takes four times as long to issue as most. */
  readonly isQuarterRate?: boolean;
  /** `branch` may fall through; `jump` and `exit` never do. */
  readonly flow?: 'branch' | 'jump' | 'exit';
}

export interface Opcode extends Traits {
  /** The gfx9 mnemonic, where there is one. */
  readonly name: string;
  /** Its place in a side table. */
  readonly number: number;
  readonly encoding: Encoding;
  readonly unit: Unit;
  readonly defs: readonly Slot[];
  readonly uses: readonly Slot[];
  readonly variadic: boolean;
  readonly description: string;
}

export type Row = readonly [name: string, signature: string, description: string, traits?: Traits];

let opcodeCount = 0;

/** Turns rows that share an encoding, and perhaps some traits, into opcodes. */
export function family(encoding: Encoding, shared: Traits, rows: readonly Row[]): Opcode[] {
  return rows.map(([name, signature, description, traits]) => {
    const { defs, uses, variadic } = parseSignature(signature);
    const unit = UNITS[encoding];
    const number = opcodeCount++;
    return { name, number, encoding, unit, defs, uses, variadic, description, ...NO_TRAITS, ...shared, ...traits };
  });
}

/** Marks rows whose first two sources may be swapped freely. */
export function commutative(rows: readonly Row[]): Row[] {
  return rows.map(([name, signature, description, traits]) => [
    name,
    signature,
    description,
    { swapped: name, ...traits },
  ]);
}

/**
 * Gives all opcodes the same fields, which keeps reads fast. Spread it after the named fields: V8 gives an object
 * literal that starts with a spread a new hidden class each time.
 */
const NO_TRAITS: Record<keyof Traits, undefined> = {
  needs: undefined,
  spelling: undefined,
  respellings: undefined,
  inverse: undefined,
  condition: undefined,
  compare: undefined,
  shift: undefined,
  logic: undefined,
  extreme: undefined,
  sourceBits: undefined,
  countsAs: undefined,
  isDot: undefined,
  matrix: undefined,
  hardwareRegister: undefined,
  swapped: undefined,
  shortWith: undefined,
  shortOnly: undefined,
  tied: undefined,
  earlyClobber: undefined,
  packed: undefined,
  narrows: undefined,
  readsScc: undefined,
  writesScc: undefined,
  readsM0: undefined,
  writesExec: undefined,
  memory: undefined,
  hasSideEffects: undefined,
  crossLane: undefined,
  transcendental: undefined,
  isQuarterRate: undefined,
  isIndexed: undefined,
  flow: undefined,
};

type Signature = Pick<Opcode, 'defs' | 'uses' | 'variadic'>;
const signatures = new Map<string, Signature>();

function parseSignature(text: string): Signature {
  let signature = signatures.get(text);
  if (!signature) {
    const [defs, uses] = text.includes('=') ? text.split('=') : ['', text];
    signature = { defs: parseSlots(defs), uses: parseSlots(uses), variadic: text.includes('...') };
    signatures.set(text, signature);
  }
  return signature;
}

function parseSlots(text: string): Slot[] {
  const words = text.split(' ').filter((word) => word !== '' && word !== '...');
  return words.map((word) => NAMED_SLOTS[word] ?? parseRegisterSlot(word));
}

const NAMED_SLOTS: Partial<Record<string, Slot>> = {
  b16: { kind: 'source', type: 'b16', width: 1 },
  b32: { kind: 'source', type: 'b32', width: 1 },
  b64: { kind: 'source', type: 'b64', width: 2 },
  f16: { kind: 'source', type: 'f16', width: 1 },
  f32: { kind: 'source', type: 'f32', width: 1 },
  f64: { kind: 'source', type: 'f64', width: 2 },
  'v*': registerSlot('vgpr', ANY_WIDTH, false),
  mask: { kind: 'mask', inVcc: false },
  vcc: { kind: 'mask', inVcc: true },
  ss: { kind: 'scalar' },
  imm: { kind: 'immediate' },
  k: { kind: 'literal' },
  label: { kind: 'label' },
  symbol: { kind: 'symbol' },
};

function parseRegisterSlot(word: string): Slot {
  assert(/^[sva]\d+\??$/.test(word), `'${word}' is a word of the signature notation`);
  const bank = word.startsWith('s') ? 'sgpr' : word.startsWith('a') ? 'agpr' : 'vgpr';
  return registerSlot(bank, Number.parseInt(word.slice(1)), word.endsWith('?'));
}
