import { describe, expect, it } from 'vitest';
import { compileToDxil, computeShader, runLowered, runUnlowered } from '../../../../../testing/shaders/dxil.ts';
import { generateMemoryShader } from '../../../../../testing/generator/memory-shader.ts';

describe('memory in DXIL', () => {
  it.each(Array.from({ length: 40 }, (_, seed) => seed))('keeps the results of generated shader %i', (seed) => {
    const shader = generateMemoryShader(seed);
    expect(runLowered(shader, shader.words, seed % 2 ? 0 : 2)).toEqual(runUnlowered(shader, shader.words));
  });

  it('follows a pointer that walks round a loop, over vectors that lose their padding', () => {
    const globals = `@points = internal constant [3 x <3 x i32>]
      [<3 x i32> <i32 1, i32 2, i32 3>, <3 x i32> <i32 10, i32 20, i32 30>, <3 x i32> <i32 100, i32 200, i32 300>]`;
    const body = `
      br label %loop
    loop:
      %point = phi ptr [ @points, %entry ], [ %next, %loop ]
      %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
      %y.at = getelementptr i8, ptr %point, i32 4
      %y = load i32, ptr %y.at
      %out = getelementptr i32, ptr %data, i32 %i
      store i32 %y, ptr %out
      %next = getelementptr i8, ptr %point, i32 16
      %i.next = add i32 %i, 1
      %more = icmp ult i32 %i.next, 3
      br i1 %more, label %loop, label %done
    done:`;
    expect(runLowered({ globals, body }, [0, 0, 0])).toEqual([2, 20, 200]);
  });

  it('moves a lane whose index is split between a variable and a negative constant', () => {
    const globals = `@points = internal constant [2 x <3 x i32>] [<3 x i32> <i32 1, i32 2, i32 3>, <3 x i32> <i32 4, i32 5, i32 6>]`;
    const body = `
      %i = load i32, ptr %data
      %after = getelementptr [2 x <3 x i32>], ptr @points, i32 0, i32 1, i32 %i
      %lane = getelementptr i8, ptr %after, i32 -4
      %value = load i32, ptr %lane
      store i32 %value, ptr %data`;
    expect([1, 2, 3].map((index) => runLowered({ globals, body }, [index])[0])).toEqual([4, 5, 6]);
  });

  it('keeps an atomic on a member of a group-shared struct', () => {
    const globals = '@tally = internal addrspace(3) global { float, i32 } undef';
    const body = `
      %count = getelementptr i8, ptr addrspace(3) @tally, i32 4
      store float 1.0, ptr addrspace(3) @tally
      store i32 5, ptr addrspace(3) %count
      %old = atomicrmw add ptr addrspace(3) %count, i32 2 seq_cst
      %new = load i32, ptr addrspace(3) %count
      store i32 %new, ptr %data`;
    expect(runLowered({ globals, body }, [0])).toEqual([7]);
  });

  it.each([
    [
      'a copy of unknown length',
      '%n = load i32, ptr %data\n call void @llvm.memset(ptr @points, i8 0, i32 %n, i1 false)',
      'its length must be a constant',
    ],
    [
      'a store that spans padding',
      'store <4 x i32> zeroinitializer, ptr @points\n %v = load volatile i32, ptr @points',
      '@points loses its padding',
    ],
  ])('refuses %s', (_, body, message) => {
    const globals = '@points = internal global [2 x <3 x i32>] zeroinitializer';
    expect(() => compileToDxil(computeShader({ globals, body }), 0)).toThrow(message);
  });
});
