import { describe, expect, it } from 'vitest';
import { computeLanes, runSnippet } from '../../testing/amdgpu/emulate.ts';
import { TraceRecorder } from '../launch/trace.ts';

const WAIT = 's_waitcnt vmcnt(0) lgkmcnt(0)';

describe('loads and atomics', () => {
  it.each([
    ['gfx900', 'global_load_sbyte v1, v15, s[36:37] offset:3', 0xffffff87],
    ['gfx1100', 'global_load_u16 v1, v15, s[36:37] offset:2', 0x8765],
    ['gfx900', 'global_load_sbyte_d16 v1, v15, s[36:37] offset:3', 0x8765ff87],
    ['gfx1100', 'global_load_d16_hi_u8 v1, v15, s[36:37]', 0x00214321],
    ['gfx900', `v_mov_b32 v2, 5 / global_atomic_smax v15, v2, s[36:37] / global_load_dword v1, v15, s[36:37]`, 5],
    ['gfx1100', `v_mov_b32 v2, 5 / global_atomic_inc_u32 v15, v2, s[36:37] / global_load_b32 v1, v15, s[36:37]`, 0],
  ])('%s: %s', (cpu, code, expected) => {
    expect(computeLanes(`${code} / ${WAIT}`, { cpu, words: [0x87654321] })).toEqual([expected]);
  });

  it.each([
    ['gfx900', 'ds_cmpst_b32 v15, v1, v2'],
    ['gfx1100', 'ds_cmpstore_b32 v15, v2, v1'],
  ])('%s orders the operands of %s', (cpu, swap) => {
    const code = `v_mov_b32 v2, 9 / ds_write_b32 v15, v1 / ${swap} / ds_read_b32 v1, v15 / ${WAIT}`;
    expect(computeLanes(code, { cpu, words: [3], descriptor: { group_segment_fixed_size: 4 } })).toEqual([9]);
  });

  it('scales the offsets of a paired LDS access', () => {
    const code = `ds_write2st64_b32 v15, v0, v1 offset1:1 / ds_read_b32 v1, v15 offset:256 / ${WAIT}`;
    expect(computeLanes(code, { words: [7, 8], descriptor: { group_segment_fixed_size: 264 } })).toEqual([7, 8]);
  });

  it('reads zero past the end of a buffer descriptor, and drops stores there', () => {
    const limited = 's_mov_b32 s38, 8 / s_mov_b32 s39, 0x30000000';
    const load = `${limited} / buffer_load_dword v1, v15, s[36:39], 0 offen / ${WAIT}`;
    const store = `${limited} / buffer_store_dword v0, v15, s[36:39], 0 offen / global_load_dword v1, v15, s[36:37] / ${WAIT}`;
    for (const cpu of ['gfx900', 'gfx1030']) {
      expect(computeLanes(load, { cpu, words: [5, 6, 7, 8] })).toEqual([5, 6, 0, 0]);
      expect(computeLanes(store, { cpu, words: [5, 6, 7, 8] })).toEqual([0, 1, 7, 8]);
    }
  });

  it('gives each lane private memory, which flat addresses reach too', () => {
    const code = `scratch_store_b32 off, v0, off offset:4 / s_mov_b64 s[4:5], src_private_base
      v_mov_b32 v2, 4 / v_mov_b32 v3, s5 / flat_load_b32 v1, v[2:3] / ${WAIT}`;
    const descriptor = { enable_private_segment: 1, private_segment_fixed_size: 8 };
    expect(computeLanes(code, { cpu: 'gfx1100', descriptor })).toEqual([0, 1, 2, 3]);
  });
});

describe('symbols', () => {
  const after =
    '.section .rodata,"a" / .byte 1 / .p2align 2 / table: .long 7, limit / .ascii "a;\\n\\377" / .set limit, max(2, 3)*4+1';
  const address = (variant: string) =>
    `s_getpc_b64 s[4:5] / s_add_u32 s4, s4, table@${variant}@lo+4 / s_addc_u32 s5, s5, table@${variant}@hi+12`;

  it.each([
    ['rel32', address('rel32')],
    ['gotpcrel32', `${address('gotpcrel32')} / s_load_dwordx2 s[4:5], s[4:5], 0 / ${WAIT}`],
    ['abs32', 's_mov_b32 s4, table@abs32@lo / s_mov_b32 s5, table@abs32@hi'],
  ])('finds data through @%s', (_, setUp) => {
    const code = `${setUp} / global_load_dword v1, v15, s[4:5] / ${WAIT}`;
    expect(computeLanes(code, { lanes: 3, after })).toEqual([7, 13, 0xff0a3b61]);
  });

  it('calls and returns', () => {
    const code = `${address('rel32').replaceAll('table', 'twice')} / s_swappc_b64 s[30:31], s[4:5]`;
    const twice = 'twice: v_add_u32 v1, v1, v1 / s_setpc_b64 s[30:31]';
    expect(computeLanes(code, { words: [4], after: twice })).toEqual([8]);
  });
});

describe('the launch', () => {
  const metadata = `.amdgpu_metadata
amdhsa.kernels:
  - .args:
      - .offset: 0
        .size: 8
        .value_kind: global_buffer
      - .offset: 20
        .size: 2
        .value_kind: hidden_group_size_x
    .symbol: main.kd
.end_amdgpu_metadata`;

  it('fills hidden arguments where the metadata puts them', () => {
    const code = `s_load_dword s4, s[0:1], 20 / ${WAIT} / v_and_b32 v1, 0xffff, s4`;
    expect(computeLanes(code, { lanes: 3, after: metadata })).toEqual([3, 3, 3]);
  });

  it('refuses arguments that do not match the metadata', () => {
    const launch = { args: [{ type: 'i32' as const, value: 1 }] };
    expect(() => runSnippet('', { after: metadata, launch })).toThrow(
      'argument 0 takes 8 bytes, but the launch gives 4',
    );
    expect(() => runSnippet('', { after: metadata, launch: { args: [] } })).toThrow('but the launch gives 0');
  });

  it('refuses assembly for another processor or wave size', () => {
    expect(() => runSnippet('', { after: '.amdgcn_target "amdgcn-amd-amdhsa--gfx1030"' })).toThrow('is for gfx1030');
    expect(() => runSnippet('', { launch: { waveSize: 32 } })).toThrow('was compiled for wave64');
  });

  it('lets one wave spin until another stores', () => {
    const code = `v_cmp_lt_u32 vcc, 63, v0 / s_cbranch_vccnz .Lsecond
      .Lspin: global_load_dword v1, v15, s[36:37] offset:256 / ${WAIT} / v_cmp_eq_u32 vcc, 0, v1 / s_cbranch_vccnz .Lspin
      .Lsecond: v_add_u32 v1, 1, v1`;
    const result = computeLanes(code, { lanes: 128 });
    expect([result[0], result[64]]).toEqual([2, 1]);
  });

  it('records a trace', () => {
    const trace = new TraceRecorder();
    const code = `s_load_dwordx2 s[4:5], s[0:1], 0 / ${WAIT} / .Lnext: v_cmpx_eq_u32 0, v0 / v_mov_b32 v1, 7 / global_store_dword v0, v1, s[4:5]`;
    runSnippet(code, { cpu: 'gfx1030', lanes: 2, trace });
    const [load, wait, compare, move, store] = trace.steps;
    expect(trace.initial.registers.map(({ name }) => name)).toEqual(expect.arrayContaining(['s0', 'exec', 'v0']));
    expect([load.pending, wait.pending]).toEqual([[{ counter: 'lgkmcnt', site: 1 }], []]);
    expect(compare).toMatchObject({
      site: 3,
      block: '.Lnext',
      active: 3n,
      registers: [{ name: 'exec', values: [1n] }],
    });
    expect(move.registers[0].values.slice(0, 2)).toEqual([7, 'undef']);
    expect(store.stores).toMatchObject([{ region: 'argument 0', offset: 0, bytes: Uint8Array.of(7, 0, 0, 0) }]);
  });
});
