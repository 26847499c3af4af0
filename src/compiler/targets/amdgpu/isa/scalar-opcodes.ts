/** The scalar unit: arithmetic, compares, branches and wave control. */
import { commutative, family, type Condition, type Opcode, type Row, type ShiftKind, type Traits } from './opcode.ts';
import { FLOAT_RELATIONS, ROUNDINGS } from './vector-opcodes.ts';

const SCC: Traits = { writesScc: true };
const CARRY: Traits = { readsScc: true, writesScc: true };

/** The 32-bit and 64-bit rows of an operation. `#` stands for the width, `s#` for a result of that width. */
function bothWidths(name: string, signature: string, description: string, traits: Traits = {}): Row[] {
  return [32, 64].map((bits) => {
    const fill = (text: string): string => text.replaceAll('#', String(bits));
    const { respellings, shift } = traits;
    const renamed = respellings?.rdna3;
    const sized: Traits = {
      ...traits,
      respellings: renamed ? { rdna3: fill(renamed) } : undefined,
      shift: shift && { ...shift, bits },
    };
    return [fill(name), fill(signature.replace('s#', `s${bits / 32}`)), description, sized];
  });
}

function shifts(kind: ShiftKind): Traits {
  return { ...SCC, shift: { kind, bits: 32, amount: 1 } };
}

const UNARY: Row[] = [
  ...bothWidths('s_mov_b#', 's# = b#', 'Copy a scalar'),
  ...bothWidths('s_not_b#', 's# = b#', 'Invert every bit; SCC says whether any is set', SCC),
  ...bothWidths('s_wqm_b#', 's# = b#', 'Set each group of four bits in which any is set', SCC),
  ...bothWidths('s_brev_b#', 's# = b#', 'Reverse the bits'),
  ...bothWidths('s_bcnt1_i32_b#', 's1 = b#', 'Count the set bits', SCC),
  ...bothWidths('s_ff1_i32_b#', 's1 = b#', 'Count trailing zeros; -1 for zero', {
    respellings: { rdna3: 's_ctz_i32_b#' },
  }),
  ...bothWidths('s_flbit_i32_b#', 's1 = b#', 'Count leading zeros; -1 for zero', {
    respellings: { rdna3: 's_clz_i32_u#' },
  }),
  ['s_flbit_i32', 's1 = b32', 'Count leading sign bits; -1 if all are equal', { respellings: { rdna3: 's_cls_i32' } }],
  ['s_sext_i32_i8', 's1 = b32', 'Sign-extend the low byte'],
  ['s_sext_i32_i16', 's1 = b32', 'Sign-extend the low 16 bits'],
  ['s_abs_i32', 's1 = b32', 'Absolute value', SCC],
  ['s_getpc_b64', 's2 =', 'The address of the next instruction'],
  ['s_setpc_b64', 's2', 'Jump to an address', { flow: 'exit' }],
  ['s_swappc_b64', 's2 = s2', 'Call: save the return address and jump', { hasSideEffects: true }],
  ...bothWidths('s_and_saveexec_b#', 's# = b#', 'Save EXEC, then keep only the given lanes', {
    ...SCC,
    writesExec: 'narrow',
  }),
  ...bothWidths('s_or_saveexec_b#', 's# = b#', 'Save EXEC, then wake the given lanes', {
    ...SCC,
    writesExec: 'restore',
  }),
];

const BINARY: Row[] = [
  ...commutative([
    ['s_add_u32', 's1 = b32 b32', 'Add; the carry goes to SCC', { ...SCC, respellings: { rdna4: 's_add_co_u32' } }],
    [
      's_add_i32',
      's1 = b32 b32',
      'Add; signed overflow goes to SCC',
      { ...SCC, respellings: { rdna4: 's_add_co_i32' } },
    ],
    [
      's_addc_u32',
      's1 = b32 b32',
      'Add with the carry in SCC',
      { ...CARRY, respellings: { rdna4: 's_add_co_ci_u32' } },
    ],
    ['s_mul_i32', 's1 = b32 b32', 'Low half of a product'],
    ['s_mul_hi_u32', 's1 = b32 b32', 'High half of an unsigned product', { needs: 'gcn5' }],
    ['s_mul_hi_i32', 's1 = b32 b32', 'High half of a signed product', { needs: 'gcn5' }],
    ['s_min_i32', 's1 = b32 b32', 'Signed minimum', SCC],
    ['s_min_u32', 's1 = b32 b32', 'Unsigned minimum', SCC],
    ['s_max_i32', 's1 = b32 b32', 'Signed maximum', SCC],
    ['s_max_u32', 's1 = b32 b32', 'Unsigned maximum', SCC],
    ...(['and', 'or', 'xor', 'nand', 'nor', 'xnor'] as const).flatMap((logic) =>
      bothWidths(`s_${logic}_b#`, 's# = b# b#', `Bitwise ${logic}; SCC says whether any bit is set`, { ...SCC, logic }),
    ),
  ]),
  ['s_sub_u32', 's1 = b32 b32', 'Subtract; the borrow goes to SCC', { ...SCC, respellings: { rdna4: 's_sub_co_u32' } }],
  [
    's_sub_i32',
    's1 = b32 b32',
    'Subtract; signed overflow goes to SCC',
    { ...SCC, respellings: { rdna4: 's_sub_co_i32' } },
  ],
  [
    's_subb_u32',
    's1 = b32 b32',
    'Subtract with the borrow in SCC',
    { ...CARRY, respellings: { rdna4: 's_sub_co_ci_u32' } },
  ],
  ...bothWidths('s_andn2_b#', 's# = b# b#', 'a & ~b', {
    ...SCC,
    logic: 'andn2',
    respellings: { rdna3: 's_and_not1_b#' },
  }),
  ...bothWidths('s_orn2_b#', 's# = b# b#', 'a | ~b', { ...SCC, logic: 'orn2', respellings: { rdna3: 's_or_not1_b#' } }),
  ...bothWidths('s_cselect_b#', 's# = b# b#', 'SCC ? a : b', { readsScc: true }),
  ...bothWidths('s_lshl_b#', 's# = b# b32', 'Shift left', shifts('lshl')),
  ...bothWidths('s_lshr_b#', 's# = b# b32', 'Shift right, filling with zeros', shifts('lshr')),
  ...bothWidths('s_ashr_i#', 's# = b# b32', 'Shift right, filling with the sign', shifts('ashr')),
  ...bothWidths('s_bfe_u#', 's# = b# b32', 'Extract an unsigned field; b is width << 16 | offset', SCC),
  ...bothWidths('s_bfe_i#', 's# = b# b32', 'Extract a signed field; b is width << 16 | offset', SCC),
  ...bothWidths('s_bfm_b#', 's# = b32 b32', 'A mask of a ones, shifted left by b'),
  ...[1, 2, 3, 4].map((n): Row => [`s_lshl${n}_add_u32`, 's1 = b32 b32', `(a << ${n}) + b`, { ...SCC, needs: 'gcn5' }]),
  ['s_pack_ll_b32_b16', 's1 = b32 b32', 'Pack the low halves of a and b', { needs: 'gcn5' }],
  ['s_pack_lh_b32_b16', 's1 = b32 b32', 'Pack the low half of a and the high half of b', { needs: 'gcn5' }],
  ['s_pack_hh_b32_b16', 's1 = b32 b32', 'Pack the high halves of a and b', { needs: 'gcn5' }],
];

const RELATIONS = [
  { relation: 'eq', swapped: 'eq', inverse: 'lg', symbol: '==' },
  { relation: 'lg', swapped: 'lg', inverse: 'eq', symbol: '!=' },
  { relation: 'lt', swapped: 'gt', inverse: 'ge', symbol: '<' },
  { relation: 'le', swapped: 'ge', inverse: 'gt', symbol: '<=' },
  { relation: 'gt', swapped: 'lt', inverse: 'le', symbol: '>' },
  { relation: 'ge', swapped: 'le', inverse: 'lt', symbol: '>=' },
];

const COMPARES: Row[] = [
  ...RELATIONS.flatMap(({ relation, swapped, inverse, symbol }) =>
    ['i32', 'u32'].map((type): Row => {
      return [
        `s_cmp_${relation}_${type}`,
        'b32 b32',
        `SCC = a ${symbol} b, as ${type}`,
        { swapped: `s_cmp_${swapped}_${type}`, inverse: `s_cmp_${inverse}_${type}`, compare: { relation, type } },
      ];
    }),
  ),
  ...commutative([
    ['s_cmp_eq_u64', 'b64 b64', 'SCC = a == b, as u64', { needs: 'gcn5', inverse: 's_cmp_lg_u64' }],
    ['s_cmp_lg_u64', 'b64 b64', 'SCC = a != b, as u64', { needs: 'gcn5', inverse: 's_cmp_eq_u64' }],
  ]),
  ...bothWidths('s_bitcmp0_b#', 'b# b32', 'SCC = bit b of a is clear'),
  ...bothWidths('s_bitcmp1_b#', 'b# b32', 'SCC = bit b of a is set'),
];

const WITH_SHORT_CONSTANT: Row[] = [
  ['s_movk_i32', 's1 = imm', 'Load a sign-extended 16-bit constant'],
  [
    's_addk_i32',
    's1 = s1 imm',
    'Add a 16-bit constant in place',
    { ...SCC, tied: 0, respellings: { rdna4: 's_addk_co_i32' } },
  ],
  ['s_mulk_i32', 's1 = s1 imm', 'Multiply by a 16-bit constant in place', { tied: 0 }],
  ...RELATIONS.flatMap(({ relation, inverse, symbol }) =>
    ['i32', 'u32'].map((type): Row => {
      return [
        `s_cmpk_${relation}_${type}`,
        's1 imm',
        `SCC = a ${symbol} a 16-bit constant, as ${type}`,
        { ...SCC, needs: 'cmpk', inverse: `s_cmpk_${inverse}_${type}` },
      ];
    }),
  ),
  [
    's_getreg_b32',
    's1 = imm',
    'Read a field of a hardware register',
    { hasSideEffects: true, hardwareRegister: 'read' },
  ],
  [
    's_setreg_b32',
    'imm s1',
    'Write a field of a hardware register',
    { hasSideEffects: true, hardwareRegister: 'write' },
  ],
  [
    's_setreg_imm32_b32',
    'imm k',
    'Write a constant to a field of a hardware register',
    { hasSideEffects: true, hardwareRegister: 'write' },
  ],
  [
    's_waitcnt_vscnt',
    'imm',
    'Wait until at most this many stores are in flight',
    { needs: 'vscnt', hasSideEffects: true },
  ],
];

type Outcome = readonly [condition: Condition, meaning: string];

/** A conditional branch and its opposite. */
function branches(signature: string, first: Outcome, second: Outcome, traits: Traits = {}): Row[] {
  const row = ([condition, meaning]: Outcome, [opposite]: Outcome): Row => [
    `s_cbranch_${condition}`,
    signature,
    `Jump if ${meaning}`,
    { ...traits, flow: 'branch', condition, inverse: `s_cbranch_${opposite}` },
  ];
  return [row(first, second), row(second, first)];
}

const CONTROL: Row[] = [
  ['s_branch', 'label', 'Jump', { flow: 'jump' }],
  ...branches('label', ['scc0', 'SCC is clear'], ['scc1', 'SCC is set'], { readsScc: true }),
  ...branches('label vcc', ['vccz', 'VCC is zero'], ['vccnz', 'VCC is not zero']),
  ...branches('label', ['execz', 'no lane is active'], ['execnz', 'any lane is active']),
  ['s_endpgm', '', 'End the whole wave', { flow: 'exit' }],
  ['s_endpgm_early', '', 'End the whole wave, whatever its other lanes have left to do', { spelling: 's_endpgm' }],
  ['s_nop', 'imm', 'Idle for one cycle more than the operand'],
  [
    's_waitcnt',
    '',
    'Wait until at most this many memory operations of each kind are in flight',
    { needs: 'wholeWaits' },
  ],
  [
    's_waitcnt_depctr',
    'imm',
    'Wait for results inside the ALUs',
    { needs: 'rdna', respellings: { rdna4: 's_wait_alu' } },
  ],
  [
    's_clause',
    'imm',
    'Keep this many more instructions than one together, with no other wave between',
    { needs: 'rdna' },
  ],
  ['s_delay_alu', 'imm', 'A hint of which earlier results the next instructions wait for', { needs: 'rdna3' }],
  ['s_barrier', '', 'Wait for every wave of the workgroup; not a memory fence', { needs: 'wholeWaits' }],
  ['s_sleep', 'imm', 'Sleep for about 64 cycles times the operand'],
  ['s_setprio', 'imm', 'Set the priority of this wave'],
  ['s_sethalt', 'imm', 'Halt or resume this wave'],
  ['s_trap', 'imm', 'Enter the trap handler'],
  ['s_sendmsghalt', 'imm', 'Send a message to the rest of the chip, and halt', { readsM0: true }],
  ['s_sendmsg', 'imm', 'Send a message to the rest of the chip', { readsM0: true }],
  ['s_denorm_mode', 'imm', 'Choose whether denormals are flushed', { needs: 'rdna' }],
  ['s_icache_inv', '', 'Invalidate the instruction cache'],
];

const SPLIT_CONTROL: Row[] = [
  ...[
    ['loadcnt', 'vector memory loads'],
    ['storecnt', 'vector memory stores'],
    ['samplecnt', 'samples'],
    ['dscnt', 'LDS accesses'],
    ['kmcnt', 'scalar loads'],
    ['expcnt', 'exports and attribute loads'],
  ].map(([counter, what]): Row => [`s_wait_${counter}`, 'imm', `Wait until at most this many ${what} are in flight`]),
  [
    's_wait_loadcnt_dscnt',
    'imm',
    'Wait for loads, to the count in the high byte, and for LDS accesses, to the low one',
  ],
  [
    's_wait_storecnt_dscnt',
    'imm',
    'Wait for stores, to the count in the high byte, and for LDS accesses, to the low one',
  ],
  ['s_barrier_signal', 'imm', 'Say that this wave has reached a barrier; -1 is that of the workgroup'],
  ['s_barrier_wait', 'imm', 'Wait until every wave has signalled the barrier; not a memory fence'],
];

const FLOAT_UNARY: Row[] = [
  ['s_cvt_f32_i32', 's1 = b32', 'Convert i32 to f32'],
  ['s_cvt_f32_u32', 's1 = b32', 'Convert u32 to f32'],
  ['s_cvt_i32_f32', 's1 = b32', 'Convert f32 to i32, truncating and saturating'],
  ['s_cvt_u32_f32', 's1 = b32', 'Convert f32 to u32, truncating and saturating'],
  ...ROUNDINGS.map(([name, description]): Row => [`s_${name}_f32`, 's1 = b32', description]),
];

const FLOAT_BINARY: Row[] = [
  ...commutative([
    ['s_add_f32', 's1 = b32 b32', 'Add floats'],
    ['s_mul_f32', 's1 = b32 b32', 'Multiply floats'],
    ['s_min_f32', 's1 = b32 b32', 'Float minimum; a quiet NaN loses', { respellings: { rdna4: 's_min_num_f32' } }],
    ['s_max_f32', 's1 = b32 b32', 'Float maximum; a quiet NaN loses', { respellings: { rdna4: 's_max_num_f32' } }],
    ['s_fmac_f32', 's1 = b32 b32 s1', 'Fused multiply-add in place', { tied: 2 }],
  ]),
  ['s_sub_f32', 's1 = b32 b32', 'Subtract floats'],
];

const FLOAT_COMPARES = FLOAT_RELATIONS.map(([relation, swapped, inverse, meaning]): Row => [
  `s_cmp_${relation}_f32`,
  'b32 b32',
  `SCC = ${meaning}, as f32`,
  { swapped: `s_cmp_${swapped}_f32`, inverse: `s_cmp_${inverse}_f32` },
]);

export function scalarOpcodes(): Opcode[] {
  return [
    ...family('sop1', {}, UNARY),
    ...family('sop2', {}, BINARY),
    ...family('sopc', SCC, COMPARES),
    ...family('sopk', {}, WITH_SHORT_CONSTANT),
    ...family('sopp', { hasSideEffects: true }, CONTROL),
    ...family('sopp', { needs: 'rdna4', hasSideEffects: true }, SPLIT_CONTROL),
    ...family('sop1', { needs: 'scalarFloats' }, FLOAT_UNARY),
    ...family('sop2', { needs: 'scalarFloats' }, FLOAT_BINARY),
    ...family('sopc', { ...SCC, needs: 'scalarFloats' }, FLOAT_COMPARES),
  ];
}
