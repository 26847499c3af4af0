import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { findProcessor } from '../../exec/wave/processors.ts';
import { textFile } from '../../testing/product/pastes.ts';
import { available, openSession } from '../../testing/product/session.ts';
import { parseInstruction } from './mir/instruction.ts';
import { spellInstruction } from './mir/spell.ts';

const [ASSEMBLY, DUMP, MIR] = ['s', 'txt', 'mir'].map((ending) =>
  readFileSync(new URL(`../../testing/fixtures/machine/call.${ending}`, import.meta.url), 'utf8'),
);
const CALLEE = '_Z5scalejPj';
const INPUTS = [5, 40, 31];
const RESULTS = INPUTS.map((x, lane) => String((x < 32 ? x ^ lane : 7) + x));
const LAUNCH = JSON.stringify({ workgroupSize: [3, 1, 1], args: [{ type: 'u32', buffer: INPUTS }] });
const REQUEST = { function: 'k', launch: LAUNCH, budget: null };
const lineOf = (text: string, part: string) => text.slice(0, text.indexOf(part)).split('\n').length;

describe('assembly as a document', () => {
  test('has a graph, figures and a run, also with a BOM and CRLF', async () => {
    const { engine, summary } = await openSession(`\ufeff${ASSEMBLY.replaceAll('\n', '\r\n')}`);
    expect(summary).toMatchObject({ functions: [CALLEE, 'k'], firstFunction: 'k', resolved: { target: 'gfx900' } });
    expect(summary.titles?.get(CALLEE)).toBe('scale(unsigned int, unsigned int*)');
    const { blocks } = available(engine.listing({ step: 0, function: 'k' }));
    expect(blocks.map(({ edges }) => edges.map(({ to }) => to))).toEqual([[2, 1], [2], []]);
    expect(available(engine.assembly({ function: 'k' })).summaries).toMatchObject([{ vgprs: 5, scratchBytes: 16 }]);
    expect(available(await engine.run({ ...REQUEST, step: 0 })).buffers[0].after).toEqual(RESULTS);
    expect(available(await engine.run({ ...REQUEST, step: 0, launch: null })).fault).toBeUndefined();
  });

  test('shows a missing wait at its line', async () => {
    const text = ASSEMBLY.replace(/\ts_waitcnt vmcnt\(0\)\n(?=\tv_cmp)/, '');
    const { fault } = available(await (await openSession(text)).engine.run({ ...REQUEST, step: 0 }));
    expect(fault).toMatchObject({ message: expect.stringContaining('vmcnt(0)'), sourceLine: lineOf(text, 'v_cmp_gt') });
  });

  test('keeps a value alive for the lanes that skip its overwriting, and lists what it does not know', async () => {
    const { engine } = await openSession(`
      v_mov_b32 v1, 0
      s_and_saveexec_b64 s[0:1], vcc
      v_future_op v1, v0
      s_or_b64 exec, exec, s[0:1]
      global_store_dword v[2:3], v1, off
      s_endpgm`);
    const { lines } = available(engine.assembly({ function: 'code' }));
    expect(lines.map(({ pressure }) => pressure?.vgprs)).toEqual([4, 4, 3, 3, 0, 0]);
    const { holders } = available(engine.liveValues({ function: 'code', id: lines[3].id! }));
    expect(holders.find(({ registers }) => registers.includes('v1'))?.operation).toBe('v_future_op');
    expect(await engine.run({ ...REQUEST, step: 0 })).toHaveProperty(
      'unavailable',
      expect.stringContaining('descriptor'),
    );
  });

  test("follows objdump's branches by their addresses", async () => {
    const { engine } = await openSession(
      [
        'Disassembly of section .text:',
        '0000000000000100 <spin>:',
        '\tv_mov_b32_e32 v1, 0x1234       // 000000000100: 7E0202FF 00001234',
        '\ts_sub_u32 s0, s0, 1            // 000000000108: 80808100',
        '\ts_cbranch_scc0 65534           // 00000000010C: BF84FFFE <spin+0x8>',
        '\ts_endpgm                       // 000000000110: BF810000',
        '\ts_nop 0                        // 000000000114: BF800000',
      ].join('\n'),
    );
    const { blocks } = available(engine.listing({ step: 0, function: 'spin' }));
    expect(blocks.map(({ edges }) => edges.map(({ to }) => to))).toEqual([[1], [1, 2], []]);
    expect(available(engine.assembly({ function: 'spin' })).summaries).toMatchObject([{ vgprs: 2, codeBytes: 20 }]);
  });
});

test('a .mir file runs, and is compared with the IR at its top', async () => {
  const bisect = async (text: string) => available(await (await openSession(text)).engine.bisect(REQUEST, () => {}));
  expect((await bisect(MIR)).outcome).toBe('no-bad-pass');
  expect((await bisect(MIR.replace('V_XOR_B32', 'V_OR_B32').replace('V_ADD_U32', 'V_SUB_U32'))).firstBadStep).toBe(1);
});

test('a .mir file opens at its kernel, also before registers are allocated', async () => {
  const { summary } = await openSession(MIR.replaceAll('$vgpr0', '%0:vgpr_32'));
  expect(summary.firstFunction).toBe('k');
});

describe("bisecting llc's backend", () => {
  async function blame(dump: string, assembly?: string) {
    const files = [textFile('dump.txt', dump), ...(assembly ? [textFile('k.s', assembly)] : [])];
    const { engine, steps } = await openSession(files.reverse());
    const { outcome, firstBadStep, verdicts } = available(await engine.bisect(REQUEST, () => {}));
    if (firstBadStep === null) return outcome;
    const { name, onlyFunction = '' } = steps[firstBadStep];
    return `${name} ${onlyFunction}${verdicts[firstBadStep].suspects ? ' or earlier' : ''}`.trim();
  }

  /** In each function, from the last print of a pass on. */
  const changedFrom = (pass: string, from: RegExp, to: string) =>
    DUMP.split(/(?=^# \*\*\* IR Dump After .*\(amdgpu-isel\))/m)
      .map((part) => {
        const start = part.lastIndexOf(`(${pass})`);
        return start < 0 ? part : part.slice(0, start) + part.slice(start).replace(from, to);
      })
      .join('');

  test('clears it, with or without its assembly', async () => {
    expect([await blame(DUMP), await blame(DUMP, ASSEMBLY)]).toEqual(['no-bad-pass', 'no-bad-pass']);
  });

  test.each([
    ['postrapseudos', /V_XOR_B32/g, 'V_AND_B32', `postrapseudos ${CALLEE}`],
    ['postrapseudos', /V_ADD_U32/g, 'V_SUB_U32', 'postrapseudos k'],
    ['virtregrewriter', /V_XOR_B32/g, 'V_AND_B32', `virtregrewriter ${CALLEE} or earlier`],
    ['si-insert-waitcnts', /^ *S_WAITCNT 3952\n/gm, '', `si-insert-waitcnts ${CALLEE}`],
  ])('blames %s for %s', async (pass, from, to, blamed) => {
    expect(await blame(changedFrom(pass, from, to))).toBe(blamed);
  });

  test('blames the printer for assembly that differs, and sets aside that of another processor', async () => {
    const wrong = ASSEMBLY.replace('v_xor_b32', 'v_and_b32');
    expect(await blame(DUMP, wrong)).toBe('asm-printer');
    expect(await blame(DUMP, wrong.replaceAll('gfx900', 'gfx906'))).toBe('no-bad-pass');
  });

  test('steps through a machine step by its own lines', async () => {
    const { engine, steps } = await openSession(DUMP);
    const step = steps.findLastIndex(({ name }) => name === 'virtregrewriter');
    const { next } = available(await engine.waveState({ ...REQUEST, step, wave: 0, position: 0 }));
    const { lines } = available(engine.assembly({ step, function: 'k' }));
    expect(next?.line).toMatchObject({ id: lines.find(({ pressure }) => pressure)?.id });
  });
});

test.each([
  ['$vgpr0 = V_FMA_F32_e64 1, $vgpr1, 3, $sgpr2, 0, 0, 1, 3', 'v_fma_f32 v0, neg(v1), neg(abs(s2)), 0 clamp div:2'],
  ['$vgpr0 = V_ADDC_U32_e32 1, $vgpr1, implicit-def $vcc, implicit $vcc', 'v_addc_co_u32 v0, vcc, 1, v1'],
  ['$vgpr0 = V_MAC_F32_e32 $vgpr1, $vgpr2, $vgpr0(tied-def 0)', 'v_mac_f32 v0, v1, v2'],
  ['$sgpr0 = S_ADDK_I32 $sgpr0, 300, implicit-def $scc', 's_addk_i32 s0, 300'],
  [
    '$vgpr0 = V_MOV_B32_dpp $vgpr0, $vgpr1, 273, 15, 3, 1',
    'v_mov_b32_dpp v0, v1 row_shr:1 row_mask:15 bank_mask:3 bound_ctrl:1',
  ],
  ['$vgpr0 = GLOBAL_LOAD_DWORD_SADDR $sgpr2_sgpr3, $vgpr1, -4, 0', 'global_load_dword v0, v1, s[2:3] offset:-4'],
  ['$vgpr1 = DS_READ_U8_gfx9 $vgpr0, -1, 0', 'ds_read_u8 v1, v0 offset:65535'],
  ['$vgpr2 = DS_ADD_RTN_U32_gfx9 $vgpr0, $vgpr1, 0, 0', 'ds_add_rtn_u32 v2, v0, v1'],
  ['$vgpr1_vgpr2 = COPY $vgpr0_vgpr1', 'v_mov_b32 v2, v1; v_mov_b32 v1, v0'],
])('spells %s', (line, assembly) => {
  const context = {
    processor: findProcessor('gfx900'),
    waveSize: 64,
    labelOf: String,
    stackObjects: undefined,
  } as const;
  expect(spellInstruction(parseInstruction(line)!, context).join('; ')).toBe(assembly);
});
