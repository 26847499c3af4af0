/**
 * Memory instructions. The byte offset and the cache and addressing bits are modifiers, not operands.
 *
 *   s_load_*     data = base(s2) offset(s1?)
 *   ds_*         data = address(v1)            address data
 *   flat_*       data = address(v2)            address data
 *   global_*     data = address base(s2?)      address data base        the address is v1 with a base, else v2
 *   buffer_*     data = address? resource ss   data address? resource ss   v2 with addr64, or with idxen and offen
 *   private_*    data = address(v1?)           address data             becomes buffer_* or scratch_*
 *
 * An atomic takes a store's operands. The one that returns the old value has `_rtn` in its name.
 */
import { family, type Encoding, type MemoryClass, type Opcode, type Row, type Traits } from './opcode.ts';

interface Transfer {
  /** The suffix before gfx11, from gfx11 on, and on LDS before gfx11. */
  readonly name: string;
  readonly gfx11: string;
  readonly lds: string;
  readonly width: number;
  readonly what: string;
}

const DWORDS: Transfer[] = [
  { name: 'dword', gfx11: 'b32', lds: 'b32', width: 1, what: '4 bytes' },
  { name: 'dwordx2', gfx11: 'b64', lds: 'b64', width: 2, what: '8 bytes' },
  { name: 'dwordx3', gfx11: 'b96', lds: 'b96', width: 3, what: '12 bytes' },
  { name: 'dwordx4', gfx11: 'b128', lds: 'b128', width: 4, what: '16 bytes' },
];

const LOADS: Transfer[] = [
  { name: 'ubyte', gfx11: 'u8', lds: 'u8', width: 1, what: 'a byte, zero-extended,' },
  { name: 'sbyte', gfx11: 'i8', lds: 'i8', width: 1, what: 'a byte, sign-extended,' },
  { name: 'ushort', gfx11: 'u16', lds: 'u16', width: 1, what: '2 bytes, zero-extended,' },
  { name: 'sshort', gfx11: 'i16', lds: 'i16', width: 1, what: '2 bytes, sign-extended,' },
  ...DWORDS,
];

const STORES: Transfer[] = [
  { name: 'byte', gfx11: 'b8', lds: 'b8', width: 1, what: 'a byte' },
  { name: 'short', gfx11: 'b16', lds: 'b16', width: 1, what: '2 bytes' },
  ...DWORDS,
];

/** Each atomic's name, its name from gfx11 on (which LDS nearly shares), and what it does. */
const ATOMICS = [
  ['swap', 'swap_b', 'exchange'],
  ['cmpswap', 'cmpswap_b', 'compare and exchange; the data is the new value, then the expected one'],
  ['add', 'add_u', 'add'],
  ['sub', 'sub_u', 'subtract'],
  ['smin', 'min_i', 'signed minimum'],
  ['umin', 'min_u', 'unsigned minimum'],
  ['smax', 'max_i', 'signed maximum'],
  ['umax', 'max_u', 'unsigned maximum'],
  ['and', 'and_b', 'and'],
  ['or', 'or_b', 'or'],
  ['xor', 'xor_b', 'xor'],
  ['inc', 'inc_u', 'increment, wrapping to zero past the data'],
  ['dec', 'dec_u', 'decrement, wrapping to the data below zero'],
];

interface VectorMemory {
  readonly prefix: string;
  readonly encoding: Encoding;
  readonly space: MemoryClass['space'];
  readonly place: string;
  readonly loadOperands: string;
  /** `#` stands for the data. */
  readonly storeOperands: string;
  readonly traits: Traits;
}

const BUFFER: VectorMemory = {
  prefix: 'buffer',
  encoding: 'mubuf',
  space: 'buffer',
  place: 'a buffer',
  loadOperands: 'v1? s4 ss',
  storeOperands: '# v1? s4 ss',
  traits: {},
};
const FLAT: VectorMemory = {
  prefix: 'flat',
  encoding: 'flat',
  space: 'flat',
  place: 'any address space',
  loadOperands: 'v2',
  storeOperands: 'v2 #',
  traits: { since: 9 },
};
const GLOBAL: VectorMemory = {
  prefix: 'global',
  encoding: 'global',
  space: 'global',
  place: 'global memory',
  loadOperands: 'v2 s2?',
  storeOperands: 'v2 # s2?',
  traits: { since: 9 },
};
const SCRATCH: VectorMemory = {
  prefix: 'scratch',
  encoding: 'scratch',
  space: 'private',
  place: 'private memory',
  loadOperands: 'v1? s1?',
  storeOperands: 'v1? # s1?',
  traits: { since: 11 },
};
const PRIVATE: VectorMemory = {
  prefix: 'private',
  encoding: 'pseudo',
  space: 'private',
  place: 'private memory',
  loadOperands: 'v1?',
  storeOperands: 'v1? #',
  traits: {},
};

function transfers(kind: VectorMemory): Opcode[] {
  const row = (access: 'load' | 'store', { name, gfx11, width }: Transfer, signature: string, text: string): Row => [
    `${kind.prefix}_${access}_${name}`,
    signature,
    text,
    {
      memory: { space: kind.space, access },
      mnemonics: { 11: `${kind.prefix}_${access}_${gfx11}` },
      since: kind.traits.since ?? (width === 3 ? 9 : 6),
    },
  ];
  return family(kind.encoding, kind.traits, [
    ...LOADS.map((load) =>
      row('load', load, `v${load.width} = ${kind.loadOperands}`, `Load ${load.what} from ${kind.place}`),
    ),
    ...STORES.map((store) =>
      row('store', store, kind.storeOperands.replace('#', `v${store.width}`), `Store ${store.what} to ${kind.place}`),
    ),
  ]);
}

function atomics(kind: VectorMemory): Opcode[] {
  const rows = ATOMICS.flatMap(([operation, gfx11, what]) =>
    [1, 2].flatMap((width): Row[] => {
      const name = `${kind.prefix}_atomic_${operation}${width === 2 ? '_x2' : ''}`;
      const mnemonics = { 6: name, 11: `${kind.prefix}_atomic_${gfx11}${32 * width}` };
      const dataWidth = operation === 'cmpswap' ? 2 * width : width;
      const operands = kind.storeOperands.replace('#', `v${dataWidth}`);
      // A buffer atomic returns the old value in the low part of its data registers.
      const [resultWidth, tied] = kind === BUFFER ? [dataWidth, 0] : [width, undefined];
      return [
        [name, operands, `Atomic ${what}`, { mnemonics }],
        [`${name}_rtn`, `v${resultWidth} = ${operands}`, `Atomic ${what}; returns the old value`, { mnemonics, tied }],
      ];
    }),
  );
  return family(kind.encoding, { ...kind.traits, memory: { space: kind.space, access: 'atomic' } }, rows);
}

function formattedTransfers(): Opcode[] {
  const rows = ['x', 'xy', 'xyz', 'xyzw'].flatMap((channels): Row[] => [
    [
      `buffer_load_format_${channels}`,
      `v${channels.length} = v1? s4 ss`,
      "Load an element, converting from the buffer's format",
      { memory: { space: 'buffer', access: 'load' } },
    ],
    [
      `buffer_store_format_${channels}`,
      `v${channels.length} v1? s4 ss`,
      "Store an element, converting to the buffer's format",
      { memory: { space: 'buffer', access: 'store' } },
    ],
  ]);
  return family('mubuf', {}, rows);
}

const CACHE_CONTROL: Row[] = [
  ['buffer_wbinvl1', '', 'Invalidate the first-level cache', { until: 9 }],
  ['buffer_wbinvl1_vol', '', 'Invalidate the volatile lines of the first-level cache', { since: 9, until: 9 }],
  ['buffer_gl0_inv', '', "Invalidate the compute unit's cache", { since: 10 }],
  ['buffer_gl1_inv', '', "Invalidate the shader array's cache", { since: 10 }],
];

function scalarLoads(): Opcode[] {
  const rows = [1, 2, 4, 8, 16].flatMap((width): Row[] => {
    const suffix = width === 1 ? 'dword' : `dwordx${width}`;
    return [
      [
        `s_load_${suffix}`,
        `s${width} = s2 s1?`,
        `Load ${4 * width} bytes for the whole wave`,
        { mnemonics: { 11: `s_load_b${32 * width}` } },
      ],
      [
        `s_buffer_load_${suffix}`,
        `s${width} = s4 s1?`,
        `Load ${4 * width} bytes of a buffer for the whole wave`,
        { mnemonics: { 11: `s_buffer_load_b${32 * width}` } },
      ],
    ];
  });
  return [
    ...family('smem', { memory: { space: 'scalar', access: 'load' } }, rows),
    ...family('smem', { hasSideEffects: true }, [
      ['s_memtime', 's2 =', 'Read the shader clock', { until: 10 }],
      ['s_memrealtime', 's2 =', 'Read the real-time clock', { since: 9, until: 10 }],
      ['s_dcache_inv', '', 'Invalidate the scalar cache'],
    ]),
  ];
}

function ldsRow(
  access: MemoryClass['access'],
  name: string,
  signature: string,
  description: string,
  since: 6 | 9 = 6,
): Row {
  const gfx11 = name
    .replace('read', 'load')
    .replace('write', 'store')
    .replace('wrxchg', 'storexchg')
    .replace(/(load|store)2/, '$1_2addr');
  return [name, signature, description, { since, memory: { space: 'lds', access }, mnemonics: { 11: gfx11 } }];
}

function ldsTransfers(): Row[] {
  return [
    ...LOADS.map(({ lds, width, what }) =>
      ldsRow('load', `ds_read_${lds}`, `v${width} = v1`, `Load ${what} from LDS`, width > 2 ? 9 : 6),
    ),
    ...STORES.map(({ lds, width, what }) =>
      ldsRow('store', `ds_write_${lds}`, `v1 v${width}`, `Store ${what} to LDS`, width > 2 ? 9 : 6),
    ),
    ...DWORDS.slice(0, 2).flatMap(({ lds, width, what }) => [
      ldsRow('load', `ds_read2_${lds}`, `v${2 * width} = v1`, `Load ${what} from each of two LDS offsets`),
      ldsRow('store', `ds_write2_${lds}`, `v1 v${width} v${width}`, `Store ${what} to each of two LDS offsets`),
    ]),
  ];
}

function ldsAtomics(): Row[] {
  const withAndWithoutResult = (
    operation: string,
    type: string,
    width: number,
    what: string,
    since: 6 | 9 = 6,
  ): Row[] => [
    ldsRow('atomic', `ds_${operation}_${type}`, `v1 v${width}`, `Atomic ${what} in LDS`, since),
    ldsRow(
      'atomic',
      `ds_${operation}_rtn_${type}`,
      `v${width} = v1 v${width}`,
      `Atomic ${what} in LDS; returns the old value`,
      since,
    ),
  ];
  const rowsOfWidth = (width: number): Row[] => {
    const bits = 32 * width;
    const exchange = `v${width} = v1 v${width}`;
    const memory: MemoryClass = { space: 'lds', access: 'atomic' };
    return [
      ...ATOMICS.slice(2).flatMap(([, name, what]) => {
        const [operation, sign] = name.split('_');
        return withAndWithoutResult(operation, `${sign}${bits}`, width, what);
      }),
      ...withAndWithoutResult('min', `f${bits}`, width, 'float minimum'),
      ...withAndWithoutResult('max', `f${bits}`, width, 'float maximum'),
      ldsRow('atomic', `ds_wrxchg_rtn_b${bits}`, exchange, 'Atomic exchange in LDS'),
      [
        `ds_cmpst_rtn_b${bits}`,
        `${exchange} v${width}`,
        'Compare and exchange in LDS: expected, then new',
        { memory, until: 10 },
      ],
      [
        `ds_cmpstore_rtn_b${bits}`,
        `${exchange} v${width}`,
        'Compare and exchange in LDS: new, then expected',
        { memory, since: 11 },
      ],
    ];
  };
  return [...rowsOfWidth(1), ...rowsOfWidth(2), ...withAndWithoutResult('add', 'f32', 1, 'float add', 9)];
}

const LANE_EXCHANGES: Row[] = [
  ['ds_swizzle_b32', 'v1 = v1', 'Exchange between lanes in the pattern that the offset gives'],
  ['ds_bpermute_b32', 'v1 = v1 v1', 'Each lane reads b from lane a / 4', { since: 9 }],
  ['ds_permute_b32', 'v1 = v1 v1', 'Each lane sends b to lane a / 4', { since: 9 }],
];

export function memoryOpcodes(): Opcode[] {
  return [
    ...scalarLoads(),
    ...family('ds', {}, [...ldsTransfers(), ...ldsAtomics()]),
    ...family('ds', { crossLane: true }, LANE_EXCHANGES),
    ...[BUFFER, FLAT, GLOBAL, SCRATCH, PRIVATE].flatMap(transfers),
    ...[BUFFER, FLAT, GLOBAL].flatMap(atomics),
    ...formattedTransfers(),
    ...family('mubuf', { hasSideEffects: true }, CACHE_CONTROL),
  ];
}
