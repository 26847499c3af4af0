import { describe, expect, it } from 'vitest';
import { compile, parse, runPipeline } from '../api/index.ts';
import { PROCESSORS } from '../compiler/targets/amdgpu/isa/processors.ts';
import { compileChecked, laneKernel, laneLaunch } from '../testing/amdgpu/compile.ts';
import { parseIr } from '../testing/ir/text.ts';
import { chooseTarget } from './choose-target.ts';
import { Compiler } from './compiler.ts';

const kernels = (...attributes: string[]) =>
  'target triple = "amdgcn-amd-amdhsa"\n' +
  attributes.map((each, at) => `define amdgpu_kernel void @k${at}() ${each} {\n  ret void\n}\n`).join('');
const cpu = (name: string) => `"target-cpu"="${name}"`;
const features = (list: string) => `"target-features"="${list}"`;

function choice(text: string, request: object) {
  const { target, waveSize, obstacle } = chooseTarget(parseIr(text), request);
  return obstacle ? obstacle.error.message : `${target.name} wave${waveSize}`;
}

describe('the target of a module', () => {
  it.each([
    [[''], {}, 'gfx900 wave64'],
    [[cpu('gfx1102')], {}, 'gfx1102 wave32'],
    [[cpu('verde'), cpu('gfx601'), ''], {}, 'gfx601 wave64'],
    [[cpu('generic')], { triple: 'amdgcn--' }, 'gfx600 wave64'],
    [[cpu('gfx1031')], { triple: 'amdgcn--' }, 'gfx1031 wave32'],
    [[cpu('gfx908')], { target: 'gfx1030' }, 'gfx1030 wave32'],
    [[cpu('gfx1030') + features('-wavefrontsize32,+wavefrontsize64')], {}, 'gfx1030 wave64'],
    [[features('+wavefrontsize64,-wavefrontsize64')], { target: 'gfx1100' }, 'gfx1100 wave32'],
    [[features('+wavefrontsize64')], { target: 'gfx1100' }, 'gfx1100 wave64'],
    [[features('+wavefrontsize64')], { target: 'gfx1100', waveSize: 32 }, 'gfx1100 wave32'],
    [[features('+wavefrontsize32')], { target: 'gfx900' }, 'gfx900 wave64'],
    [[features('+wavefrontsize32')], {}, 'gfx1100 wave32'],
  ])('%j with %j is %s', (attributes, request, expected) => {
    expect(choice(kernels(...attributes), request)).toBe(expected);
  });

  it.each([
    [[cpu('gfx908')], /no backend for gfx908; the nearest target is gfx90a/],
    [[cpu('gfx1250')], /nearest target is gfx1201/],
    [[cpu('gfx1010')], /nearest target is gfx1030/],
    [[cpu('fiji')], /nearest target is gfx900/],
    [[cpu('gfx900'), cpu('gfx1030')], /@k0 is for gfx900 and @k1 for gfx1030/],
    [[cpu('gfx1030'), cpu('gfx1030') + features('+wavefrontsize64')], /@k0 is for wave32 and @k1 for wave64/],
    [[cpu('gfx900') + features('+wavefrontsize32')], /gfx900 has no wave32/],
    [[features('+xnack'), features('-xnack')], /disagree on the feature xnack/],
  ])('%j is refused', (attributes, message) => {
    expect(() => compile(kernels(...attributes))).toThrow(message);
  });

  it('still runs the passes for a processor that we lack, and offers the nearest', async () => {
    const text = kernels(cpu('gfx908'));
    expect(parse(text).target).toBeUndefined();
    expect(runPipeline(text, 'dce').ir).toContain('gfx908');
    const steps: { name: string }[] = [];
    const request = {
      revision: 1,
      input: { kind: 'source' as const, text },
      target: null,
      waveSize: null,
      pipeline: 'dce',
    };
    const summary = await new Compiler().compile(request, (batch) => steps.push(...batch));
    expect(steps.map(({ name }) => name)).toEqual(['input', 'dce', 'choose-target']);
    expect(summary.diagnostics).toMatchObject([{ severity: 'error', span: { line: 2 } }]);
    expect(summary.offers).toEqual([{ target: 'gfx90a' }]);
  });

  it('acts on the features that change the code, and warns of the rest', () => {
    const assemblyOf = (name: string, list: string) => compile(kernels(cpu(name) + features(list))).assembly;
    expect(assemblyOf('gfx906', '-xnack,+sramecc')).toContain('--gfx906:sramecc+:xnack-"');
    expect(assemblyOf('gfx1030', '+xnack,+cumode')).toMatch(/--gfx1030"[^]*workgroup_processor_mode 0/);
    const { diagnostics } = compile(kernels(features('+dpp,+gfx9-insts,-promote-alloca')));
    expect(diagnostics).toMatchObject([{ severity: 'warning', message: expect.stringContaining('-promote-alloca') }]);
  });
});

describe('the members of a family', () => {
  it.each(PROCESSORS.map(({ name }) => name))('%s runs what is compiled for it', (target) => {
    const body = '%odd = or i32 %x, 1\n%r = udiv i32 %y, %odd';
    expect(compileChecked(laneKernel(body), { target }, laneLaunch())).toContain(`--${target}"`);
  });

  it('has dot products on gfx906 but not on gfx900', () => {
    const kernel = laneKernel('%r = call i32 @llvm.amdgcn.udot4(i32 %x, i32 %y, i32 %n, i1 false)');
    expect(compile(kernel, { target: 'gfx906' }).assembly).toContain('v_dot4_u32_u8');
    expect(() => compile(kernel, { target: 'gfx900' })).toThrow(/gfx900 lacks/);
  });

  it('lowers the priority after exports on RDNA 3.5', () => {
    const shader = `define amdgpu_ps void @p(float %x) {
      call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %x, float %x, float %x, float %x, i1 true, i1 true)
      ret void
    }`;
    const sequence = /s_setprio 2[^]*exp mrt0.*\s+s_setprio 0\s+s_nop 0\s+s_nop 0\s+s_endpgm/;
    expect(compile(shader, { target: 'gfx1151' }).assembly).toMatch(sequence);
    expect(compile(shader, { target: 'gfx1100' }).assembly).not.toContain('s_setprio');
  });
});
