import { describe, expect, test } from 'vitest';
import { TestKernel } from '../../../../testing/amdgpu/machine-code.ts';
import { opcodeNamed } from '../isa/opcodes.ts';
import { createSubtarget } from '../isa/subtarget.ts';
import { coalesceRegisters } from '../regalloc/coalesce.ts';
import type { MachineBuilder } from './builder.ts';
import { isLegal } from './legality.ts';
import { immediate, physicalTuple, type Operand } from './operand.ts';
import { verifyMachineFunction } from './verifier.ts';

const [v0, s0, s1, mask] = [
  physicalTuple('vgpr', 0),
  physicalTuple('sgpr', 0),
  physicalTuple('sgpr', 1),
  physicalTuple('sgpr', 2, 2),
];

describe('legality', () => {
  test.each<[string, string, Operand[], boolean, boolean]>([
    ['two SGPRs', 'v_add_f32', [s0, s1], false, true],
    ['one SGPR twice', 'v_add_f32', [s0, s0], true, true],
    ['an SGPR and a select mask', 'v_cndmask_b32', [s0, v0, mask], false, true],
    ['a literal that fits once the sources are swapped', 'v_sub_f32', [v0, immediate(1000)], true, true],
    ['a literal in a long instruction', 'v_mul_lo_u32', [v0, immediate(1000)], false, true],
    ['two literals', 'v_fma_f32', [v0, immediate(1000), immediate(1001)], false, false],
    ['a negated integer', 'v_and_b32', [v0, { ...v0, neg: true }], false, false],
  ])('%s', (_, name, uses, onGfx900, onGfx1030) => {
    const instr = { opcode: opcodeNamed(name), defs: [v0], uses, modifiers: {} };
    const verdicts = ['gfx900', 'gfx1030'].map((cpu) => isLegal(instr, createSubtarget({ cpu, waveSize: 64 })));
    expect(verdicts).toEqual([onGfx900, onGfx1030]);
  });
});

describe('the verifier', () => {
  test.each<[string, (code: MachineBuilder) => unknown]>([
    ['dominates its use', (code) => code.value('v_not_b32', [code.fn.createTuple('vgpr')])],
    ['a VGPR flows into an SGPR', (code) => code.copy('sgpr', code.implicitDef('vgpr'))],
    ['SCC is not set', (code) => code.value('s_cselect_b32', [immediate(1), immediate(0)])],
    [
      'precedes an EXEC restore',
      (code) => [code.copy('vgpr', immediate(0)), code.emit('si_end_cf', [code.implicitDef('sgpr', 2)])],
    ],
    ['no such instruction', (code) => code.value('v_xnor_b32', [immediate(0), immediate(1)])],
  ])('reports "%s"', (problem, write) => {
    const kernel = new TestKernel({ cpu: 'gfx900' });
    const code = kernel.addBlock();
    write(code);
    code.emit('s_endpgm');
    expect(verifyMachineFunction(kernel.fn).map(({ message }) => message)).toEqual([expect.stringContaining(problem)]);
  });
});

test('a pass that comes too early says what it needs', () => {
  expect(() => new TestKernel({ cpu: 'gfx900' }).run([coalesceRegisters])).toThrow('needs machine code between');
});
