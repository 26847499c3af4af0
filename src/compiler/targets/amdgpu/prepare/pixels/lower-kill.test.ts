import { describe, expect, test } from 'vitest';
import { resultElements } from '../../../../../exec/launch/results.ts';
import { emulate } from '../../../../../exec/wave/emulate.ts';
import { compileToGcn } from '../../../../../testing/amdgpu/compile.ts';
import { loweredPixelShader } from '../../../../../testing/generator/pixel-graph.ts';
import { randomPixelLaunch } from '../../../../../testing/generator/pixel-shader.ts';
import { shaderText, type ShaderSketch } from '../../../../../testing/shaders/dxil-text.ts';
import { Random } from '../../../../support/random.ts';

const PAL = 'amdgcn-amd-amdpal';
const exportOf = (value: string) =>
  `call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float ${value}, float poison, float poison, float poison, i1 true, i1 true)`;

const PIXEL_SKETCH: ShaderSketch = {
  stage: 'ps',
  inputs: [{ semantic: 'Position' }],
  outputs: [{ semantic: 'Target', type: 'u32', columns: 1 }],
};

/**
 * `body` computes the `i32` `%r` from `%x`, the lane's number. Of eight lanes, those not in `lanes` are only helpers.
 */
function pixelShader(body: string, lanes = [0, 1, 2, 3, 4, 5, 6, 7]): string {
  return loweredPixelShader(`%x = add i32 %lane, 0
    %coverage = lshr i32 ${lanes.reduce((mask, lane) => mask | (1 << lane), 0)}, %x
    %isCovered = trunc i32 %coverage to i1
    call void @llvm.amdgcn.wqm.demote(i1 %isCovered)
    ${body}
    %colour = bitcast i32 %r to float
    ${exportOf('%colour')}
    ret void`);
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
  /** The colours of the eight lanes of a draw of two quads. A dash is a pixel that is not drawn. */
  function drawText(text: string): string {
    const assembly = compileToGcn(text, { target, triple: PAL, waveSize: 64 });
    const results = resultElements(
      emulate(assembly, { ...randomPixelLaunch(new Random(1), 64), draw: { size: [4, 2] } }),
    );
    const colours = results['out.SV_Target0'];
    return [0, 1, 4, 5, 2, 3, 6, 7].map((pixel) => (results.discarded[pixel] ? '-' : colours[pixel])).join(' ');
  }
  const draw = (body: string, lanes: number[]) => drawText(pixelShader(body, lanes));

  test('a killed lane loads nothing, and a wave with none left still exports', () => {
    const shader = `%fits = icmp ult i32 %x, 2
      call void @llvm.amdgcn.kill(i1 %fits)
      %words = load ptr addrspace(1), ptr addrspace(4) %descriptors
      %first = mul i32 %x, 16
      %index = add i32 %first, 3
      %place = getelementptr i32, ptr addrspace(1) %words, i32 %index
      %word = load i32, ptr addrspace(1) %place
      %r = lshr i32 %word, 28`;
    // The four descriptors end where the third lane would read, and 9 is the type of a 2D image.
    expect(draw(shader, [0, 1, 2, 7])).toBe('9 9 - - - - - -');
    expect(draw(shader, [5, 6])).toBe('- - - - - - - -');
  });

  test('a ballot after a kill is not the one before it', () => {
    const shader = `${countLanes('before')}
      %stays = icmp ne i32 %x, 1
      call void @llvm.amdgcn.kill(i1 %stays)
      ${countLanes('after')}
      %tens = mul i32 %before, 10
      %r = add i32 %tens, %after`;
    expect(draw(shader, [0, 1, 2])).toBe('32 - 32 - - - - -');
  });

  test('a lane that is killed in a loop stays dead after it', () => {
    const shader = `br label %loop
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
      %r = select i1 %isHigh, i32 %beside, i32 %total`;
    expect(draw(shader, [0, 1, 2, 3, 4])).toBe('- 13 - 13 5 - - -');
  });

  test('a quad whose pixels are all demoted leaves a loop that it would never end', () => {
    const shader = `%isLow = icmp ult i32 %x, 4
      br label %loop
      loop:
      call void @llvm.amdgcn.wqm.demote(i1 %isLow)
      br i1 %isLow, label %end, label %loop
      end:
      ${neighbour('r')}`;
    expect(draw(shader, [1, 4, 5])).toBe('- 0 - - - - - -');
  });

  test.each(['unreachable', 'br label %stuck'])('a path that ends in `%s` does not bring killed lanes back', (end) => {
    const shader = `%stays = icmp ne i32 %x, 1
      %isOdd = icmp eq i32 %x, 99
      br i1 %isOdd, label %stuck, label %on
      stuck:
      ${end}
      on:
      call void @llvm.amdgcn.kill(i1 %stays)
      ${countLanes('r')}`;
    expect(draw(shader, [0, 1, 2])).toBe('2 - 2 - - - - -');
  });

  test.each([
    ['', '2 - 2 - - - - -'],
    ['"waveops-include-helper-lanes"', '8 - 8 - - - - -'],
  ])('wave operations count helpers only on request: %s', (attributes, colours) => {
    const body = `%x = call i32 @WaveGetLaneIndex()
      %coverage = lshr i32 ${0b11111010}, %x
      %isGone = trunc i32 %coverage to i1
      call void @Discard(i1 %isGone)
      %count = call i32 @WaveAllBitCount(i1 true)
      call void @StoreOutput.i32(i32 0, i32 0, i8 0, i32 %count)`;
    expect(drawText(shaderText({ ...PIXEL_SKETCH, attributes }, body))).toBe(colours);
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

test('helper lanes wake before their inputs are copied or spilled', () => {
  const shader = pixelShader(`${neighbour('beside')}
    %y = bitcast float %position.y to i32
    %pair = bitcast <2 x float> %perspective.center to <2 x i32>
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
    %bits = bitcast float %first to i32
    call void @StoreOutput.i32(i32 0, i32 0, i8 0, i32 %bits)`;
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
