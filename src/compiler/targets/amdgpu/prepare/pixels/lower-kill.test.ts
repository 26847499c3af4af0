import { describe, expect, test } from 'vitest';
import { compileToGcn } from '../../../../../testing/amdgpu.ts';
import { checkPixelShader, PIXEL_GENERATORS } from '../../../../../testing/fuzz/pixels.ts';
import { PIXEL_SKETCH } from '../../../../../testing/generator/pixel-shader.ts';
import { runPixelWave } from '../../../../../testing/pixel-waves.ts';
import { shaderText } from '../../../../../testing/shader-text.ts';

const PAL = 'amdgcn-amd-amdpal';
const exportOf = (value: string) =>
  `call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float ${value}, float poison, float poison, float poison, i1 true, i1 true)`;

/** `body` computes the `i32` `%r` from `%x`. */
function pixelShader(body: string): string {
  return `define amdgpu_ps void @main(ptr addrspace(4) inreg %table, <2 x float> %weights, i32 %x, i32 %y) {
  entry:
    ${body}
    %colour = bitcast i32 %r to float
    ${exportOf('%colour')}
    ret void
  }`;
}

/** The value of `%x` in the lane beside this one. */
const neighbour = (name: string) =>
  `%${name}.moved = call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %x, i32 177, i32 15, i32 15, i1 true)
  %${name} = call i32 @llvm.amdgcn.wqm.i32(i32 %${name}.moved)`;

const countLanes = (name: string) =>
  `%${name}.mask = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %${name}.wide = call i64 @llvm.ctpop.i64(i64 %${name}.mask)
  %${name} = trunc i64 %${name}.wide to i32`;

describe.each(['gfx900', 'gfx1100'])('on %s', (target) => {
  /** The colours of the first eight lanes, where `%x` is the lane's number. A dash is a pixel that is not drawn. */
  function draw(text: string, lanes: readonly number[]): string {
    const x = Array.from({ length: 64 }, (_, lane) => lane);
    const assembly = compileToGcn(text, { target, triple: PAL, waveSize: 64 });
    const { colours } = runPixelWave(assembly, target, { covered: x.map((lane) => lanes.includes(lane)), x, y: x });
    return colours
      .slice(0, 8)
      .map((colour) => colour ?? '-')
      .join(' ');
  }

  test('a killed lane loads nothing, and a wave with none left still exports', () => {
    const shader = pixelShader(`%fits = icmp ult i32 %x, 2
      call void @llvm.amdgcn.kill(i1 %fits)
      %words = load ptr addrspace(1), ptr addrspace(4) %table
      %index = mul i32 %x, 31
      %place = getelementptr i32, ptr addrspace(1) %words, i32 %index
      %r = load i32, ptr addrspace(1) %place`);
    expect(draw(shader, [0, 1, 2, 7])).toBe('0 3 - - - - - -');
    expect(draw(shader, [5, 6])).toBe('- - - - - - - -');
  });

  test('a ballot after a kill is not the one before it', () => {
    const shader = pixelShader(`${countLanes('before')}
      %stays = icmp ne i32 %x, 1
      call void @llvm.amdgcn.kill(i1 %stays)
      ${countLanes('after')}
      %tens = mul i32 %before, 10
      %r = add i32 %tens, %after`);
    expect(draw(shader, [0, 1, 2])).toBe('32 - 32 - - - - -');
  });

  test('a lane that is killed in a loop stays dead after it', () => {
    const shader = pixelShader(`br label %loop
      loop:
      %i = phi i32 [0, %entry], [%next, %loop]
      %sum = phi i32 [0, %entry], [%total, %loop]
      %stays = icmp ne i32 %x, %i
      call void @llvm.amdgcn.kill(i1 %stays)
      ${countLanes('left')}
      %total = add i32 %sum, %left
      %next = add i32 %i, 2
      %again = icmp ult i32 %next, 4
      br i1 %again, label %loop, label %end
      end:
      ${neighbour('beside')}
      %isHigh = icmp ugt i32 %x, 3
      %r = select i1 %isHigh, i32 %beside, i32 %total`);
    expect(draw(shader, [0, 1, 2, 3, 4])).toBe('- 13 - 13 5 - - -');
  });

  test('a quad whose pixels are all demoted leaves a loop that it would never end', () => {
    const shader = pixelShader(`%isLow = icmp ult i32 %x, 4
      br label %loop
      loop:
      call void @llvm.amdgcn.wqm.demote(i1 %isLow)
      br i1 %isLow, label %end, label %loop
      end:
      ${neighbour('r')}`);
    expect(draw(shader, [1, 4, 5])).toBe('- 0 - - - - - -');
  });

  test.each(['unreachable', 'br label %stuck'])('a path that ends in `%s` does not bring killed lanes back', (end) => {
    const shader = pixelShader(`%stays = icmp ne i32 %x, 1
      %isOdd = icmp eq i32 %x, 99
      br i1 %isOdd, label %stuck, label %on
      stuck:
      ${end}
      on:
      call void @llvm.amdgcn.kill(i1 %stays)
      ${countLanes('r')}`);
    expect(draw(shader, [0, 1, 2])).toBe('2 - 2 - - - - -');
  });

  test.each([
    ['', '2 - 2 - - - - -'],
    ['"waveops-include-helper-lanes"', '8 - 8 - - - - -'],
  ])('wave operations count helpers only on request: %s', (attributes, colours) => {
    const body = `%position = call float @LoadInput.f32(i32 0, i32 0, i8 0, i32 undef)
      %x = bitcast float %position to i32
      %isHigh = icmp ugt i32 %x, 3
      call void @Discard(i1 %isHigh)
      %count = call i32 @WaveAllBitCount(i1 true)
      %colour = bitcast i32 %count to float
      call void @StoreOutput.f32(i32 0, i32 0, i8 0, float %colour)`;
    expect(draw(shaderText({ ...PIXEL_SKETCH, attributes }, body), [0, 2, 5])).toBe(colours);
  });
});

test('on gfx900, a shader that ends only by discarding still exports', () => {
  const shader = `define amdgpu_ps void @main() {
    br label %loop
  loop:
    call void @llvm.amdgcn.wqm.demote(i1 false)
    br label %loop
  }`;
  expect(compileToGcn(shader, { triple: PAL })).toMatch(/exp null .* done vm\s+s_endpgm/);
});

// In the last, the mask that ends whole-quad mode once lost its high half.
test.each([...Array(20).keys(), 21, 87])('generated shader %i does what it means', (seed) => {
  expect(() => checkPixelShader(PIXEL_GENERATORS.dxil, seed)).not.toThrow();
});

test.each([...Array(20).keys()])('kills and demotes in random graph %i do what they mean', (seed) => {
  expect(() => checkPixelShader(PIXEL_GENERATORS.graph, seed)).not.toThrow();
});

test('helper lanes wake before their inputs are copied or spilled', () => {
  const shader = pixelShader(`${neighbour('beside')}
    %pair = bitcast <2 x float> %weights to <2 x i32>
    %first = extractelement <2 x i32> %pair, i32 0
    %both = xor i32 %first, %y
    %r = add i32 %beside, %both`);
  const assembly = compileToGcn(shader, { target: 'gfx1100', triple: PAL, flags: { 'amdgpu-max-vgprs': '2' } });
  expect(assembly.match(/s_wqm|scratch_store|\bv_\w+/g)?.slice(0, 2)).toEqual(['s_wqm', 'scratch_store']);
});

test.each([
  ['a divergent branch', 'br i1 %c, label %then, label %end\nthen:'],
  ['a kill', 'call void @llvm.amdgcn.kill(i1 %c)'],
])('an attribute is loaded before %s splits its quad', (_, split) => {
  const shader = `define amdgpu_ps void @main(i32 inreg %m0, float %i, ptr addrspace(1) %out) {
    %c = fcmp ogt float %i, 0.0
    ${split}
    %p = call float @llvm.amdgcn.lds.param.load(i32 0, i32 0, i32 %m0)
    %a = call float @llvm.amdgcn.interp.inreg.p10(float %p, float %i, float %p)
    store float %a, ptr addrspace(1) %out
    br label %end
  end:
    ret void
  }`;
  const changes = compileToGcn(shader, { target: 'gfx1100', triple: PAL }).match(
    /s_wqm|lds_param_load|s_and\w* (exec|s)/g,
  );
  expect(changes?.slice(0, 2)).toEqual(['s_wqm', 'lds_param_load']);
});

test('in exact mode the first live lane is simply the first', () => {
  const body = `%position = call float @LoadInput.f32(i32 0, i32 0, i8 0, i32 undef)
    %slope = call float @DerivFineX.f32(float %position)
    %first = call float @WaveReadLaneFirst.f32(float %slope)
    call void @StoreOutput.f32(i32 0, i32 0, i8 0, float %first)`;
  const assembly = compileToGcn(shaderText(PIXEL_SKETCH, body), { triple: PAL });
  expect(assembly).toMatch(/s_and_b64 exec, exec[^]*v_readfirstlane/);
});

test('EXEC does not change under an export that has yet to read it', () => {
  const shader = `define amdgpu_vs void @main(float %x, i1 %c, ptr addrspace(1) %out) {
    call void @llvm.amdgcn.exp.f32(i32 12, i32 15, float %x, float %x, float %x, float %x, i1 true, i1 false)
    br i1 %c, label %then, label %end
  then:
    store float %x, ptr addrspace(1) %out
    br label %end
  end:
    ret void
  }`;
  expect(compileToGcn(shader, { triple: PAL })).toMatch(/exp pos0[^]*expcnt\(0\)\s+s_and_saveexec/);
});

test('a derivative after the last export is refused', () => {
  const shader = pixelShader(`${exportOf('1.0')}\n${neighbour('r')}`);
  expect(() => compileToGcn(shader, { triple: PAL })).toThrow('after the last export');
});
