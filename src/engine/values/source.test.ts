import { describe, expect, test } from 'vitest';
import type { CompileOptions, Engine } from '../../protocol/index.ts';
import { paste, textFile } from '../../testing/product/pastes.ts';
import { available, openSession } from '../../testing/product/session.ts';

const LIBRARY = `struct Base { uint id; };
struct Light : Base { uint2 position; uint weights[2]; };
uint scramble(uint seed) {
  uint mixed = seed * 2654435761u;
  return mixed ^ (mixed >> 15);
}`;

const SHADER = `#include "library.hlsli"
RWStructuredBuffer<uint> Out;
static uint total;
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
  Light light;
  light.id = scramble(lane + 1);
  light.position = uint2(lane * 77, lane * 91) + 1000;
  light.weights[1] = lane * lane + 50;
  uint2x3 grid = uint2x3(3, 5, 7, 11, 13, 17) * (lane + 200);
  uint3 colour = uint3(lane, lane + 9, lane + 19) * 33;
  for (uint i = 0; i < 2 + lane % 3; i++) {
    colour.xz = colour.zx * light.position + grid[1][0] * i;
    colour.y ^= colour.x * light.weights[1] + (grid[0][2] ^ colour.z);
    total += colour.y * light.id;
  }
  Out[lane] = colour.x + colour.y + colour.z + total;
}`;

async function open(
  files = [textFile('main.hlsl', SHADER), textFile('library.hlsli', LIBRARY)],
  options: Partial<CompileOptions> = {},
) {
  const session = await openSession(files, { target: 'gfx1100', ...options });
  const { lines } = available(session.engine.assembly({ function: null }));
  return { ...session, code: lines.filter(({ pressure }) => pressure) };
}

function holdersAnywhere(engine: Engine, code: readonly { id?: number }[]) {
  return code.flatMap(({ id }) => available(engine.liveValues({ function: null, id: id! })).holders);
}

describe('lines of a shader', () => {
  test('every instruction has one, and inlined code is found by its own and by that of the call', async () => {
    const { engine, code } = await open();
    expect(code.filter(({ sourceLine }) => sourceLine === undefined)).toEqual([]);
    const multiply = code.find(({ text }) => text.includes('0x9e3779b1'))!;
    expect(engine.describeSelection({ id: multiply.id!, wholeLine: false })).toMatchObject({
      span: { file: 'library.hlsli', line: 4 },
      inlinedAt: [{ line: 6 }],
    });

    const marked = (file: string | undefined, line: number) =>
      engine.describeSelection({ id: engine.valueAt({ file, line, column: 1 }).id!, wholeLine: true }).related;
    expect(marked('library.hlsli', 4)).toContain(multiply.id);
    expect(marked(undefined, 6)).toContain(multiply.id);
    expect(marked(undefined, 4)).not.toContain(multiply.id);
    expect(engine.valueAt({ file: 'library.hlsli', line: 4, column: 1 }).inlinedInto).toBe('main');
  });

  test('their costs add up to the output', async () => {
    const { engine, code } = await open();
    const { lines } = available(engine.lineCosts());
    expect(lines.reduce((sum, { instructions, inlined }) => sum + instructions - inlined, 0)).toBe(code.length);
    expect(Math.max(...lines.map(({ vgprs }) => vgprs!))).toBe(
      Math.max(...code.map(({ pressure }) => pressure!.vgprs)),
    );
    expect(lines.find(({ file, line }) => !file && line === 6)!.inlined).toBe(
      code.filter(({ sourceFile }) => sourceFile).length,
    );
  });
});

describe('variables', () => {
  test('hold the registers, by component and member', async () => {
    const { engine, code } = await open();
    const holders = holdersAnywhere(engine, code);
    expect(holders.flatMap(({ parts }) => parts ?? [])).toEqual(
      expect.arrayContaining([
        'light.id',
        'light.position.y',
        'light.weights[1]',
        'grid[1][0]',
        'grid[0][2]',
        'i',
        'total',
      ]),
    );
    expect(holders.find(({ name }) => name === 'colour.xyz')).toMatchObject({ vgprs: 3, span: { line: 10 } });
  });

  test('name in the stepper only values that the unoptimised program gives them', async () => {
    const { engine, steps } = await open();
    const namedValues = async (step: number) => {
      const request = { step, function: 'main', launch: null, budget: null, wave: 0, numberFormat: 'hex' } as const;
      const found = new Set<string>();
      const { ids } = available(await engine.timeline(request));
      for (let position = 0, lanes = 0n; position <= ids.length; position++) {
        const { registers, next } = available(await engine.waveState({ ...request, position }));
        for (const { variable, values } of registers.filter((row) => row.variable && row.fresh)) {
          values.forEach((value, lane) => (lanes >> BigInt(lane)) & 1n && found.add(`${variable} ${lane} ${value}`));
        }
        lanes = next?.lanes ?? 0n;
      }
      return found;
    };
    const truth = await namedValues(0);
    for (const step of [steps.findIndex(({ name }) => name === 'scalarizer'), steps.length - 1]) {
      const claimed = [...(await namedValues(step))];
      expect(claimed.length).toBeGreaterThan(100);
      expect(claimed.filter((claim) => !truth.has(claim))).toEqual([]);
    }
  });

  test('lose a register that a rewrite gives another value', async () => {
    const source = `float4 main(float2 p : P) : SV_Target { float raw = p.x * p.y; return saturate(raw) * p.xyxy; }`;
    const { engine, code } = await open([textFile('clamp.hlsl', source)]);
    expect(code.some(({ text }) => text.includes('clamp'))).toBe(true);
    expect(holdersAnywhere(engine, code).map(({ name }) => name)).not.toContain('raw');
  });

  test("are read from DXC's debug info", async () => {
    const { engine, code } = await open([paste('dxc-debug-info.txt')]);
    const parts = holdersAnywhere(engine, code).flatMap((holder) => holder.parts ?? []);
    expect(parts).toEqual(expect.arrayContaining(['position.x', 'ray.z', 't', 'd']));
  });

  test('are read from debug records, which sroa keeps as fragments', async () => {
    const source = `define amdgpu_ps float @f(float %a, float %b) !dbg !2 {
      %slot = alloca { float, [2 x float] }, addrspace(5)
        #dbg_declare(ptr addrspace(5) %slot, !3, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !DILocation(line: 1, scope: !2))
      %product = fmul float %a, %b
      %last = getelementptr i8, ptr addrspace(5) %slot, i32 8
      store float %product, ptr addrspace(5) %last
      %loaded = load float, ptr addrspace(5) %last
      %result = fdiv float %a, %loaded
      ret float %result
    }
    !llvm.dbg.cu = !{!0}
    !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
    !1 = !DIFile(filename: "f.c", directory: "")
    !2 = distinct !DISubprogram(name: "f", unit: !0)
    !3 = !DILocalVariable(name: "light", scope: !2, type: !4)
    !4 = !DICompositeType(tag: DW_TAG_structure_type, size: 96, elements: !{!5, !6})
    !5 = !DIDerivedType(tag: DW_TAG_member, name: "radius", baseType: !7, size: 32)
    !6 = !DIDerivedType(tag: DW_TAG_member, name: "weights", baseType: !8, size: 64, offset: 32)
    !7 = !DIBasicType(name: "float", size: 32)
    !8 = !DICompositeType(tag: DW_TAG_array_type, baseType: !7, size: 64, elements: !{!9})
    !9 = !DISubrange(count: 2)`;
    const { engine, code, changedLines } = await open([textFile('f.ll', source)], { pipeline: 'sroa' });
    const notes = changedLines('sroa', 'f').filter((line) => line.startsWith('+#dbg'));
    expect(notes).toEqual([expect.stringMatching(/dbg_value\(float %product.*DW_OP_LLVM_fragment, 64, 32/)]);
    expect(holdersAnywhere(engine, code).map(({ name }) => name)).toContain('light.weights[1]');
  });
});
