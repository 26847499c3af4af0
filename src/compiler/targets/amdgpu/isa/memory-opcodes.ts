/**
 * Memory instructions. The byte offset and the cache and addressing bits are modifiers, not operands.
 *
 *   s_load_*     data = base(s2) offset(s1?)
 *   ds_*         data = address(v1)            address data
 *   flat_*       data = address(v2)            address data
 *   global_*     data = address base(s2?)      address data base        the address is v1 with a base, else v2
 *   buffer_*     data = address? resource ss   data address? resource ss   v2 with addr64, or with idxen and offen
 *   tbuffer_*    as buffer_*
 *   private_*    data = address(v1?)           address data             becomes buffer_* or scratch_*
 *
 * An atomic takes a store's operands. The one that returns the old value has `_rtn` in its name.
 */
import type { Extension } from './extensions.ts';
import {
  family,
  type Encoding,
  type MemoryClass,
  type Opcode,
  type Row,
  type Traits,
  type TransferFamily,
} from './opcode.ts';

interface Size {
  /** The end of the mnemonic from gfx11 on. */
  readonly gfx11: string;
  readonly bytes: number;
  readonly signed?: boolean;
  readonly what: string;
}

const DWORDS: Size[] = [
  { gfx11: 'b32', bytes: 4, what: '4 bytes' },
  { gfx11: 'b64', bytes: 8, what: '8 bytes' },
  { gfx11: 'b96', bytes: 12, what: '12 bytes' },
  { gfx11: 'b128', bytes: 16, what: '16 bytes' },
];

const LOADS: Size[] = [
  { gfx11: 'u8', bytes: 1, what: 'a byte, zero-extended,' },
  { gfx11: 'i8', bytes: 1, signed: true, what: 'a byte, sign-extended,' },
  { gfx11: 'u16', bytes: 2, what: '2 bytes, zero-extended,' },
  { gfx11: 'i16', bytes: 2, signed: true, what: '2 bytes, sign-extended,' },
  ...DWORDS,
];

const STORES: Size[] = [
  { gfx11: 'b8', bytes: 1, what: 'a byte' },
  { gfx11: 'b16', bytes: 2, what: '2 bytes' },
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
  readonly prefix: TransferFamily;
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
  traits: { needs: 'gcn5' },
};
const GLOBAL: VectorMemory = {
  prefix: 'global',
  encoding: 'global',
  space: 'global',
  place: 'global memory',
  loadOperands: 'v2 s2?',
  storeOperands: 'v2 # s2?',
  traits: { needs: 'gcn5' },
};
const SCRATCH: VectorMemory = {
  prefix: 'scratch',
  encoding: 'scratch',
  space: 'private',
  place: 'private memory',
  loadOperands: 'v1? s1?',
  storeOperands: 'v1? # s1?',
  traits: { needs: 'scratch' },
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

const widthOf = ({ bytes }: Size): number => Math.ceil(bytes / 4);

/** The load or store of a family that moves so many bytes. The processor may lack it. */
export function transferOpcode(kind: TransferFamily, access: 'load' | 'store', bytes: number, signed = false): string {
  const isNarrowLoad = access === 'load' && bytes < 4;
  if (kind === 'ds')
    return `ds_${access === 'load' ? 'read' : 'write'}_${isNarrowLoad ? (signed ? 'i' : 'u') : 'b'}${8 * bytes}`;
  const size = bytes > 4 ? `dwordx${bytes / 4}` : bytes === 4 ? 'dword' : bytes === 1 ? 'byte' : 'short';
  return `${kind}_${access}_${isNarrowLoad ? (signed ? 's' : 'u') : ''}${size}`;
}

/** The LDS access that moves so many bytes at each of two offsets. */
export function pairedOpcode(access: 'load' | 'store', bytes: number): string {
  return `ds_${access === 'load' ? 'read' : 'write'}2_b${8 * bytes}`;
}

function transfers(kind: VectorMemory): Opcode[] {
  const row = (access: 'load' | 'store', { gfx11, bytes, signed }: Size, signature: string, text: string): Row => [
    transferOpcode(kind.prefix, access, bytes, signed),
    signature,
    text,
    {
      memory: { space: kind.space, access, transfer: { family: kind.prefix, bytes, signed } },
      respellings: { rdna3: `${kind.prefix}_${access}_${gfx11}` },
      needs: kind.traits.needs ?? (bytes === 12 ? 'gcn5' : undefined),
    },
  ];
  return family(kind.encoding, kind.traits, [
    ...LOADS.map((load) =>
      row('load', load, `v${widthOf(load)} = ${kind.loadOperands}`, `Load ${load.what} from ${kind.place}`),
    ),
    ...STORES.map((store) =>
      row(
        'store',
        store,
        kind.storeOperands.replace('#', `v${widthOf(store)}`),
        `Store ${store.what} to ${kind.place}`,
      ),
    ),
  ]);
}

function atomics(kind: VectorMemory): Opcode[] {
  const rows = ATOMICS.flatMap(([operation, gfx11, what]) =>
    [1, 2].flatMap((width): Row[] => {
      const name = `${kind.prefix}_atomic_${operation}${width === 2 ? '_x2' : ''}`;
      const spelled = { spelling: name, respellings: { rdna3: `${kind.prefix}_atomic_${gfx11}${32 * width}` } };
      const dataWidth = operation === 'cmpswap' ? 2 * width : width;
      const operands = kind.storeOperands.replace('#', `v${dataWidth}`);
      // A buffer atomic returns the old value in the low part of its data registers.
      const [resultWidth, tied] = kind === BUFFER ? [dataWidth, 0] : [width, undefined];
      return [
        [name, operands, `Atomic ${what}`, spelled],
        [`${name}_rtn`, `v${resultWidth} = ${operands}`, `Atomic ${what}; returns the old value`, { ...spelled, tied }],
      ];
    }),
  );
  return family(kind.encoding, { ...kind.traits, memory: { space: kind.space, access: 'atomic' } }, rows);
}

function formattedTransfers(prefix: 'buffer' | 'tbuffer', format: string): Opcode[] {
  const rows = ['x', 'xy', 'xyz', 'xyzw'].flatMap((channels) =>
    (['load', 'store'] as const).flatMap((access): Row[] => {
      const signature = (width: number): string => `v${width} ${access === 'load' ? '= ' : ''}v1? s4 ss`;
      const what =
        access === 'load' ? `Load an element, converting from ${format}` : `Store an element, converting to ${format}`;
      const memory: MemoryClass = { space: 'buffer', access };
      return [
        [`${prefix}_${access}_format_${channels}`, signature(channels.length), what, { memory }],
        [
          `${prefix}_${access}_format_d16_${channels}`,
          signature(Math.ceil(channels.length / 2)),
          `${what}; channels have 16 bits`,
          { memory, needs: 'gcn5', respellings: { rdna3: `${prefix}_${access}_d16_format_${channels}` } },
        ],
      ];
    }),
  );
  return family('mubuf', {}, rows);
}

const CACHE_CONTROL: Row[] = [
  ['buffer_wbinvl1', '', 'Invalidate the first-level cache', { needs: 'l1Invalidation' }],
  [
    'buffer_wbinvl1_vol',
    '',
    'Invalidate the volatile lines of the first-level cache',
    { needs: 'volatileInvalidation' },
  ],
  ['buffer_gl0_inv', '', "Invalidate the compute unit's cache", { needs: 'gl1Invalidation' }],
  ['buffer_gl1_inv', '', "Invalidate the shader array's cache", { needs: 'gl1Invalidation' }],
  ['buffer_wbl2', '', "Write L2's dirty lines back", { needs: 'cdna2', countsAs: 'store' }],
  [
    'buffer_invl2',
    '',
    'Invalidate the lines of L2 that the rest of the system may have changed',
    { needs: 'l2Invalidation' },
  ],
  ['buffer_inv', '', 'Invalidate the caches that the scope does not share', { needs: 'cdna3' }],
  [
    'global_wb',
    '',
    'Write back the dirty lines of the caches that the scope does not share',
    { needs: 'rdna4', countsAs: 'store' },
  ],
  ['global_inv', '', 'Invalidate the caches that the scope does not share', { needs: 'rdna4', countsAs: 'load' }],
];

function scalarLoads(): Opcode[] {
  const rows = [4, 8, 16, 32, 64].flatMap((bytes) =>
    (['s', 's_buffer'] as const).map((kind): Row => [
      transferOpcode(kind, 'load', bytes),
      `s${bytes / 4} = ${kind === 's' ? 's2' : 's4'} s1?`,
      `Load ${bytes} bytes ${kind === 's' ? '' : 'of a buffer '}for the whole wave`,
      {
        memory: { space: 'scalar', access: 'load', transfer: { family: kind, bytes } },
        respellings: { rdna3: `${kind}_load_b${8 * bytes}` },
      },
    ]),
  );
  return [
    ...family('smem', {}, rows),
    ...family('smem', { hasSideEffects: true }, [
      ['s_memtime', 's2 =', 'Read the shader clock', { needs: 'clock' }],
      ['s_memrealtime', 's2 =', 'Read the real-time clock', { needs: 'realTimeClock' }],
      ['s_dcache_inv', '', 'Invalidate the scalar cache'],
      ['s_dcache_wb', '', 'Write the scalar cache back', { needs: 'gcn5Only' }],
      ['s_dcache_wb_vol', '', "Write the scalar cache's volatile lines back", { needs: 'gcn5Only' }],
      ['s_dcache_inv_vol', '', "Invalidate the scalar cache's volatile lines", { needs: 'gcn5Only' }],
    ]),
  ];
}

function ldsRow(
  memory: Omit<MemoryClass, 'space'>,
  name: string,
  signature: string,
  description: string,
  needs?: Extension,
): Row {
  const gfx11 = name
    .replace('read', 'load')
    .replace('write', 'store')
    .replace('wrxchg', 'storexchg')
    .replace(/(load|store)2/, '$1_2addr');
  return [
    name,
    signature,
    description,
    {
      needs,
      memory: { space: 'lds', ...memory },
      respellings: { rdna3: gfx11, rdna4: gfx11.replace(/^ds_(min|max)(?=(_rtn)?_f)/, '$&_num') },
    },
  ];
}

function ldsTransfers(): Row[] {
  const single = (access: 'load' | 'store', { bytes, signed }: Size, signature: string, description: string): Row =>
    ldsRow(
      { access, transfer: { family: 'ds', bytes, signed } },
      transferOpcode('ds', access, bytes, signed),
      signature,
      description,
      bytes > 8 ? 'gcn5' : undefined,
    );
  const paired = (access: 'load' | 'store', bytes: number, signature: string, description: string): Row =>
    ldsRow({ access, isPaired: true }, pairedOpcode(access, bytes), signature, description);
  return [
    ...LOADS.map((size) => single('load', size, `v${widthOf(size)} = v1`, `Load ${size.what} from LDS`)),
    ...STORES.map((size) => single('store', size, `v1 v${widthOf(size)}`, `Store ${size.what} to LDS`)),
    ...DWORDS.slice(0, 2).flatMap(({ bytes, what }) => [
      paired('load', bytes, `v${bytes / 2} = v1`, `Load ${what} from each of two LDS offsets`),
      paired('store', bytes, `v1 v${bytes / 4} v${bytes / 4}`, `Store ${what} to each of two LDS offsets`),
    ]),
  ];
}

function ldsAtomics(): Row[] {
  const withAndWithoutResult = (
    operation: string,
    type: string,
    width: number,
    what: string,
    needs?: Extension,
  ): Row[] => [
    ldsRow({ access: 'atomic' }, `ds_${operation}_${type}`, `v1 v${width}`, `Atomic ${what} in LDS`, needs),
    ldsRow(
      { access: 'atomic' },
      `ds_${operation}_rtn_${type}`,
      `v${width} = v1 v${width}`,
      `Atomic ${what} in LDS; returns the old value`,
      needs,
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
      ldsRow({ access: 'atomic' }, `ds_wrxchg_rtn_b${bits}`, exchange, 'Atomic exchange in LDS'),
      [
        `ds_cmpst_rtn_b${bits}`,
        `${exchange} v${width}`,
        'Compare and exchange in LDS: expected, then new',
        { memory, needs: 'cmpst' },
      ],
      [
        `ds_cmpstore_rtn_b${bits}`,
        `${exchange} v${width}`,
        'Compare and exchange in LDS: new, then expected',
        { memory, needs: 'rdna3' },
      ],
    ];
  };
  return [...rowsOfWidth(1), ...rowsOfWidth(2), ...withAndWithoutResult('add', 'f32', 1, 'float add', 'gcn5')];
}

const LANE_EXCHANGES: Row[] = [
  ['ds_swizzle_b32', 'v1 = v1', 'Exchange between lanes in the pattern that the offset gives'],
  ['ds_bpermute_b32', 'v1 = v1 v1', 'Each lane reads b from lane a / 4', { needs: 'gcn5' }],
  ['ds_permute_b32', 'v1 = v1 v1', 'Each lane sends b to lane a / 4', { needs: 'gcn5' }],
];

export function memoryOpcodes(): Opcode[] {
  return [
    ...scalarLoads(),
    ...family('ds', {}, [...ldsTransfers(), ...ldsAtomics()]),
    ...family('ds', { crossLane: true }, LANE_EXCHANGES),
    ...[BUFFER, FLAT, GLOBAL, SCRATCH, PRIVATE].flatMap(transfers),
    ...[BUFFER, FLAT, GLOBAL].flatMap(atomics),
    ...formattedTransfers('buffer', "the buffer's format"),
    ...formattedTransfers('tbuffer', 'the format given'),
    ...family('mubuf', { hasSideEffects: true }, CACHE_CONTROL),
  ];
}
