import { describe, expect, it } from 'vitest';
import { runSnippet, type SnippetOptions } from '../../testing/amdgpu/emulate.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';

/** Leaves the buffer's address in s[4:5], a descriptor for it in s[4:7], and zero in v1. */
const SET_UP =
  's_load_dwordx2 s[4:5], s[0:1], 0 / s_waitcnt lgkmcnt(0) / s_mov_b64 s[6:7], 16 / v_mov_b32 v1, 0 / s_nop 4';

/** `!` marks the line that must be blamed. Text in braces is the remedy, with which the code must run. */
function check(cpu: string, code: string, message: string, options: SnippetOptions = {}) {
  const run = (text: string) => {
    const descriptor = { group_segment_fixed_size: 512, ...options.descriptor };
    runSnippet(text.replace('!', ''), { cpu, ...options, descriptor });
  };
  const whole = `${SET_UP} / ${code}`;
  const broken = whole.replace(/\{.*\}/, '');
  const line = broken.split(' / ').findIndex((text) => text.startsWith('!')) + 1;
  const error = expect.objectContaining({
    message: expect.stringContaining(message),
    span: expect.objectContaining({ line }),
  });
  expect(() => run(broken)).toThrow(error);
  expect(() => run(broken)).toThrow(InputError);
  if (broken !== whole) expect(() => run(whole.replace(/[{}]/g, ''))).not.toThrow();
}

const LOAD = 'global_load_dword v2, v1, s[4:5]';

describe('waits', () => {
  it.each([
    [
      'gfx900',
      `${LOAD} / global_load_dword v3, v1, s[4:5] / {s_waitcnt vmcnt(1)} / !v_mov_b32 v4, v2`,
      'needs s_waitcnt vmcnt(1)',
    ],
    ['gfx900', `${LOAD} / ${LOAD} / {s_waitcnt 0} / !v_mov_b32 v2, 0`, 'v2 is overwritten'],
    [
      'gfx900',
      's_load_dword s8, s[4:5], 0 / s_load_dword s9, s[4:5], 0 / s_waitcnt lgkmcnt(1) / {s_waitcnt lgkmcnt(0)} / !s_mov_b32 s9, s8',
      'lgkmcnt(0)',
    ],
    [
      'gfx1030',
      `${LOAD} / global_store_dword v1, v1, s[4:5] / s_waitcnt vmcnt(1) / {s_waitcnt vmcnt(0)} / !v_mov_b32 v4, v2`,
      'vmcnt(0)',
    ],
    [
      'gfx900',
      'v_mov_b32 v2, s4 / v_mov_b32 v3, s5 / flat_load_dword v4, v[2:3] / s_waitcnt vmcnt(0) / {s_waitcnt lgkmcnt(0)} / !v_mov_b32 v5, v4',
      'lgkmcnt(0)',
    ],
    ['gfx600', 'buffer_store_dword v1, off, s[4:7], 0 / {s_waitcnt expcnt(0)} / !v_mov_b32 v1, 1', 'expcnt(0)'],
  ])('%s: %s', (cpu, code, message) => check(cpu, code, message));

  it('does not take a barrier for a fence', () => {
    const code =
      'v_lshlrev_b32 v2, 2, v0 / ds_write_b32 v2, v0 / {s_waitcnt lgkmcnt(0)} / s_barrier / !ds_read_b32 v3, v1';
    check('gfx1030', code, 'before the barrier', { lanes: 64 });
  });
});

describe('hazards', () => {
  it.each([
    ['gfx600', 'v_readfirstlane_b32 s8, v1 / s_nop 2 / {s_nop 0} / !s_load_dword s9, s[4:5], s8', '4 wait states'],
    ['gfx900', 'v_readfirstlane_b32 s8, v1 / {s_nop 4} / !buffer_load_dword v2, off, s[4:7], s8', '5 wait states'],
    [
      'gfx900',
      'v_readfirstlane_b32 s8, v1 / s_branch .Lnext / .Lnext: / {s_nop 2} / !v_readlane_b32 s9, v1, s8',
      'has 1',
    ],
    ['gfx900', 'v_cmp_eq_u32 vcc, 0, v1 / {s_nop 3} / !v_div_fmas_f32 v2, v1, v1, v1', 'vcc_lo'],
    ['gfx900', 'v_mov_b32 v2, 0 / {s_nop 1} / !v_mov_b32_dpp v3, v2 row_mirror', '2 wait states'],
    [
      'gfx900',
      'v_mov_b32 v2, 0 / v_mov_b32 v3, 0 / global_store_dwordx4 v1, v[0:3], s[4:5] / {s_nop 0} / !v_mov_b32 v2, 1',
      'still reads v2',
    ],
    [
      'gfx900',
      's_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3 / {s_nop 1} / !s_getreg_b32 s8, hwreg(HW_REG_MODE)',
      'writes mode',
    ],
    [
      'gfx600',
      's_mov_b64 vcc, 0 / s_load_dword s9, s[4:5], 0 / s_waitcnt lgkmcnt(0) / {s_mov_b64 vcc, vcc} / !s_cbranch_vccnz main',
      'VCCZ',
    ],
    ['gfx1100', 'v_nop / {s_nop 0} / !s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)', 'an s_nop must come'],
    ['gfx1100', 'v_exp_f32 v2, v1 / {s_waitcnt_depctr 0xfff} / !v_mov_b32 v3, v2', 'depctr_va_vdst(0)'],
    ['gfx1100', 'v_cmpx_eq_u32 0, v1 / {v_mov_b32 v1, v1} / !v_permlane16_b32 v1, v1, 0, 0', 'write of EXEC'],
  ])('%s: %s', (cpu, code, message) => check(cpu, code, message));

  it.each([
    [
      'v_mov_b32 v2, 0 / s_mov_b64 exec, 3 / v_mov_b32 v3, 0 / {s_waitcnt_depctr depctr_va_vdst(0)} / !v_or_b32 v4, v2, v3',
      'either side',
    ],
    ['v_mov_b32 v2, 0 / {buffer_gl0_inv} / s_mov_b64 exec, 3 / v_mov_b32 v3, 0 / !v_or_b32 v4, v2, v3', 'either side'],
    [
      'v_cndmask_b32 v2, 0, 1, s[6:7] / s_mov_b32 s6, 0 / {s_waitcnt_depctr depctr_sa_sdst(0)} / !s_mov_b32 s8, s6',
      'as a mask',
    ],
  ])('gfx1100 in wave64: %s', (code, message) =>
    check('gfx1100', code, message, { descriptor: { wavefront_size32: 0 } }),
  );
});

describe('code that only resembles a hazard', () => {
  it.each([
    'v_mov_b32 v2, 0 / s_mov_b64 exec, 3 / v_mov_b32 v3, 0 / v_lshlrev_b64 v[2:3], 2, v[2:3]',
    'v_cndmask_b32 v2, 0, 1, s[0:1] / v_cmp_eq_u32 s[0:1], 0, v0 / s_not_b32 s0, s0 / s_mov_b32 s8, s0',
  ])('%s', (code) => {
    expect(() => runSnippet(code, { cpu: 'gfx1100', descriptor: { wavefront_size32: 0 } })).not.toThrow();
  });
});

describe('undefined values', () => {
  const STORE = '!global_store_dword v1, v2, s[4:5]';
  it.each([
    [
      `s_mov_b64 exec, 1 / v_mov_b32 v2, 0 / {s_mov_b64 exec, 15 / v_mov_b32 v2, 0} / s_mov_b64 exec, 15 / ${STORE}`,
      'lane 1 of wave 0',
    ],
    [`v_add_u32 v2, 1, v9 / {v_and_b32 v2, 0, v2} / ${STORE}`, 'the data stored'],
    [`v_and_b32 v2, 0xff00, v9 / {v_bfe_u32 v2, v2, 0, 8} / ${STORE}`, 'the data stored'],
    [`s_mov_b64 vcc, -1 / {s_mov_b64 vcc, 0} / v_cndmask_b32 v2, v1, v9, vcc / ${STORE}`, 'the data stored'],
    [
      `ds_write_b32 v1, v9 / {ds_write_b32 v1, v1} / ds_read_b32 v2, v1 / s_waitcnt lgkmcnt(0) / ${STORE}`,
      'the data stored',
    ],
    ['!global_load_dword v2, v9, s[4:5]', 'the address in v9'],
    ['s_cmp_eq_u32 s20, 12345 / !s_cbranch_scc1 main', 'the branch on scc'],
    ['v_cmp_eq_u32 vcc, 12345, v9 / !s_and_saveexec_b64 s[8:9], vcc', 'EXEC'],
  ])('%s', (code, message) => check('gfx900', code, message));
});

describe('limits', () => {
  it.each([
    ['gfx900', '!global_store_dword v1, v1, s[4:5] offset:16', 'offset 16 of argument 0, which has 16 bytes'],
    ['gfx900', '!global_load_dword v2, v1, s[4:5] offset:-4', 'out of bounds'],
    ['gfx900', '!global_store_dword v1, v1, s[0:1]', 'constant'],
    ['gfx900', '!ds_read_b32 v2, v1 offset:512', 'of LDS'],
    ['gfx600', '{s_mov_b32 m0, -1} / !ds_read_b32 v2, v1', 'm0'],
    ['gfx1100', '!scratch_load_b32 v2, off, off', 'flat scratch'],
    ['gfx900', '!v_mov_b32 v16, 0', '.amdhsa_next_free_vgpr 16'],
    ['gfx900', '!s_mov_b64 s[40:41], 0', '.amdhsa_next_free_sgpr 40'],
    ['gfx900', 's_endpgm / !v_frobnicate_b32 v1, v1', 'does not know the instruction v_frobnicate_b32'],
    ['gfx900', '!v_mov_b32 v1, v1 bogus:1', 'does not know bogus'],
    ['gfx900', '!v_add_f64 v[2:3], v1, 0', 'expected 2 VGPRs'],
    ['gfx1030', '!v_cmp_eq_u32 vcc, 0, v1', 'expected one SGPR'],
    ['gfx600', '!global_load_dword v2, v1, s[4:5]', 'gfx600 does not have'],
    ['gfx900', '!s_branch .Lnowhere', 'no label'],
    ['gfx900', '!s_mov_b32 s8, missing@abs32@lo', 'missing is not defined'],
  ])('%s: %s', (cpu, code, message) => check(cpu, code, message));

  it('stops an endless loop', () => {
    check('gfx900', '.Lagain: / !s_branch .Lagain', 'after 100 steps', { launch: { stepBudget: 100 } });
  });
});
