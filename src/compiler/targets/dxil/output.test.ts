import { describe, expect, it } from 'vitest';
import { decodeText } from '../../../engine/paste/read-source.ts';
import { compileToDxil, computeShader, type ShaderParts } from '../../../testing/shaders/dxil.ts';
import { parseIr, transform } from '../../../testing/ir/text.ts';
import { shaderFile } from '../../../testing/product/pastes.ts';
import { available, openSession } from '../../../testing/product/session.ts';
import { verifyModule } from '../../analysis/verifier.ts';
import { printModule } from '../../text/printer.ts';
import { hasFlag } from './container/features.ts';
import { readContainer } from './container/read.ts';
import { readShader } from './shader.ts';

describe('typed pointers and the 3.7 dialect', () => {
  const { text } = transform(
    `@table = internal addrspace(3) global [4 x float] zeroinitializer
    declare void @sink(ptr) memory(read)
    define dso_local float @f(ptr %in, i1 %c, i32 %i) {
    entry:
      %slot = alloca { i32, float }
      %field = getelementptr inbounds nuw { i32, float }, ptr %slot, i32 0, i32 1
      store i32 1, ptr %slot
      %first = load float, ptr addrspace(3) @table
      br i1 %c, label %other, label %join
    other:
      %bits = load i32, ptr %field
      br label %join
    join:
      %either = phi ptr [ %field, %entry ], [ %in, %other ]
      call void @sink(ptr %either)
      %value = load float, ptr %in
      %sum = fadd reassoc nnan float %value, %first
      ret float %sum
    }`,
    'dxil-typed-pointers,dxil-dialect',
  );

  it('gives valid IR without an opaque pointer', () => {
    expect(text).not.toMatch(/\bptr\b|dso_local|nuw|reassoc/);
    expect(parseIr(text).dialect).toBe('dxc');
  });

  it.each([
    ['an argument takes the type that it is loaded as', '@f(float* %in'],
    [
      'a first member is reached by a GEP',
      'getelementptr inbounds { i32, float }, { i32, float }* %slot, i32 0, i32 0',
    ],
    ['so is that of a global', 'getelementptr inbounds ([4 x float], [4 x float] addrspace(3)* @table, i32 0, i32 0)'],
    ['another type takes a cast', 'bitcast float* %field to i32*'],
    ['a phi follows its operands', 'phi float* [ %field'],
    ['memory effects take their old names', '{ readonly }'],
  ])('%s', (_, expected) => expect(text).toContain(expected));
});

describe('what lowering hands to a validator', () => {
  const compiled = (parts: ShaderParts, edit = (text: string) => text) => compileToDxil(edit(computeShader(parts)), 0);

  it("drops an optimiser's metadata, respells branch hints and keeps variables to itself", () => {
    const text = printModule(
      compiled({
        globals: '@state = global [2 x i32] [i32 1, i32 2]\n!0 = !{}\n!1 = !{!"hlsl.controlflow.hint", i32 1}',
        body: `%i = load i32, ptr %data
          %at = getelementptr i32, ptr @state, i32 %i
          %word = load i32, ptr %at, !invariant.load !0
          %odd = trunc i32 %word to i1
          br i1 %odd, label %write, label %done, !hlsl.controlflow.hint !1
        write:
          store i32 %word, ptr %data
          br label %done
        done:`,
      }),
    );
    expect(text).toContain('@state = internal global');
    expect(text).not.toContain('invariant');
    expect(text).toMatch(/(!\d+) = distinct !{\1, !"dx.controlflow.hints", i32 1}/);
  });

  it('gives an array of resources an array type, so that a variable may index it', () => {
    const buffer = 'target("dx.TypedBuffer", i32, 1, 0, 1)';
    const body = `%i = load i32, ptr %data
      %one = call ${buffer} @llvm.dx.resource.handlefrombinding(i32 0, i32 3, i32 4, i32 %i, i1 true, ptr null)
      call void @llvm.dx.resource.store.typedbuffer(${buffer} %one, i32 0, i32 %i)`;
    expect(printModule(compiled({ body, minor: 0 }))).toContain('external constant [4 x %"RWBuffer<int32_t>"]');
  });

  it('declares typed loads for any UAV if the first validator is asked for', () => {
    const body = '%word = load i32, ptr %data\n %next = add i32 %word, 1\n store i32 %next, ptr %data';
    const declares = (validator: number) => {
      const globals = `!dx.valver = !{!{i32 1, i32 ${validator}}}`;
      return hasFlag(readShader(compiled({ body, globals, minor: 0 })), 'typedUavLoadFormats');
    };
    expect([0, 1].map(declares)).toEqual([true, false]);
  });

  it('declares the wave sizes, in the form that the shader model has', () => {
    const withSizes = (minor: number, sizes: string) =>
      compiled({ body: '', minor }, (text) => text.replace('"hlsl.shader"', `"hlsl.wavesize"="${sizes}" $&`));
    expect(readShader(withSizes(6, '32,0,0')).waveSizes).toEqual({ least: 32, most: 32 });
    expect(readShader(withSizes(8, '16,64,32')).waveSizes).toEqual({ least: 16, most: 64 });
    expect(() => withSizes(7, '16,64,0')).toThrow('needs shader model 6.8');
  });
});

it('shows DXIL under its signatures and bindings, with its container', async () => {
  const { engine } = await openSession(decodeText(shaderFile('point_lights.ps.ll').bytes), { target: 'dxil' });
  const { lines, container } = available(engine.assembly({ function: 'main' }));
  const text = lines.map((line) => line.text).join('\n');
  expect(text).toMatch(/NORMAL +0 +2 +xyz +xyz +f32 +linear/);
  expect(text).toMatch(/t0 +1 +SRV +0 +StructuredBuffer +32 bytes/);
  expect(verifyModule(readContainer(container!))).toEqual([]);
});
