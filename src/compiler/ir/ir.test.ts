import { describe, expect, it } from 'vitest';
import { parseFunction, parseIr } from '../../testing/ir/text.ts';
import { verifyFunction } from '../analysis/verifier.ts';
import { printFunction } from '../text/printer.ts';
import type { Block } from './block.ts';
import { Builder } from './builder.ts';
import {
  cutBlockAt,
  eraseUnreachableBlocks,
  foldTerminator,
  mergeIntoPredecessor,
  outgoingEdges,
  splitBlock,
  splitEdge,
  splitPredecessors,
} from './cfg-edits.ts';
import { cloneBlocks } from './clone.ts';
import { aggregateConstant, i32Constant, intConstant, zeroConstant } from './constants.ts';
import { AMDGPU_DATA_LAYOUT, DataLayout } from './data-layout.ts';
import { isConvergent, isRemovable, isSpeculatable } from './effects.ts';
import { rootScope } from './interning.ts';
import { arrayType, F32, I32, I64, I8, pointerType, structType, vectorType } from './types.ts';

function twinEdges() {
  const fn = parseFunction(`
    define i32 @f(i32 %x) {
    entry:
      switch i32 %x, label %other [ i32 1, label %join
                                    i32 2, label %join ]
    other:
      %y = add i32 %x, 1
      br label %join
    join:
      %r = phi i32 [ 7, %entry ], [ 7, %entry ], [ %y, %other ]
      ret i32 %r
    }`);
  const [entry, other, join] = fn.blocks;
  const incoming = (block: Block) => block.phis()[0].data.blocks.map(({ name }) => name);
  return { fn, entry, other, join, incoming };
}

describe('CFG edits keep one phi entry an edge', () => {
  it('folding a switch collapses twin edges', () => {
    const { fn, entry, join, incoming } = twinEdges();
    foldTerminator(entry, join);
    eraseUnreachableBlocks(fn);
    expect(incoming(join)).toEqual(['entry']);
    mergeIntoPredecessor(join);
    expect(printFunction(fn)).toContain('entry:\n  ret i32 7\n}');
  });

  it('splitting one twin leaves the other', () => {
    const { fn, entry, join, incoming } = twinEdges();
    splitEdge(outgoingEdges(entry)[1], 'middle');
    expect(incoming(join)).toEqual(['middle', 'entry', 'other']);
    expect(verifyFunction(fn)).toEqual([]);
  });

  it('a funnel merges the entries that it takes over', () => {
    const { fn, entry, other, join, incoming } = twinEdges();
    const funnel = splitPredecessors(join, [entry, other], 'funnel');
    expect([incoming(join), incoming(funnel).length]).toEqual([['funnel'], 3]);
    expect(verifyFunction(fn)).toEqual([]);
  });

  it('splitting and cutting a block mend its successors', () => {
    const { fn, other, join, incoming } = twinEdges();
    const tail = splitBlock(other.terminator, 'tail');
    expect(incoming(join)).toEqual(['entry', 'entry', 'tail']);
    cutBlockAt(tail.terminator);
    expect(incoming(join)).toEqual(['entry', 'entry']);
    expect(verifyFunction(fn)).toEqual([]);
  });
});

describe('identity', () => {
  it('lists predecessors newest first', () => {
    expect(
      twinEdges()
        .join.predecessors()
        .map(({ name }) => name),
    ).toEqual(['other', 'entry', 'entry']);
  });

  it('gives a copy a new id, a free name and its parent as origin', () => {
    const { fn, other } = twinEdges();
    const [copy] = cloneBlocks([other], new Map(), '', fn);
    const [original, clone] = [other, copy].map((block) => block.instructions.first!);
    expect([copy.name, clone.name]).toEqual(['other1', 'y2']);
    expect(clone.id).toBeGreaterThan(original.id);
    expect(clone.origin).toMatchObject({ parents: [original.id], span: { line: 7 } });
  });

  it('moves the CFG version only when the CFG changes', () => {
    const { fn, entry, other, join } = twinEdges();
    const { version, cfgVersion } = fn;
    Builder.before(other.terminator).binary('add', i32Constant(1), i32Constant(2));
    expect([fn.version > version, fn.cfgVersion > cfgVersion]).toEqual([true, false]);
    foldTerminator(entry, join);
    expect(fn.cfgVersion).toBeGreaterThan(cfgVersion);
  });

  it('walks on when the current and the next instruction are erased', () => {
    const { entry } = parseFunction(
      'define void @f() {\n %a = add i8 1, 1\n %b = add i8 1, 1\n %c = add i8 1, 1\n ret void\n}',
    );
    const seen = [];
    for (const inst of entry.instructions) {
      seen.push(inst.name);
      if (inst.name === 'a') for (const dead of [inst.next!, inst]) dead.erase();
    }
    expect(seen).toEqual(['a', 'c', '']);
  });
});

describe('interning', () => {
  it('gives each value one spelling', () => {
    const pair = vectorType(I32, 2);
    expect(intConstant(I8, -1)).toBe(intConstant(I8, 255));
    expect(aggregateConstant(pair, [i32Constant(0), i32Constant(0)])).toBe(zeroConstant(pair));
  });

  it("keeps nothing of a module's own structs and globals in the shared table", () => {
    const source = '%S = type { i32 }\n@g = global [2 x %S] zeroinitializer\n@p = global [1 x ptr] [ptr @g]';
    parseIr(source);
    const size = rootScope.size;
    parseIr(source);
    expect(rootScope.size).toBe(size);
  });
});

it('lays types out as the target says', () => {
  const layout = new DataLayout(AMDGPU_DATA_LAYOUT);
  expect(layout.structLayout(structType([I8, I64, pointerType(3)]))).toEqual({
    size: 24,
    align: 8,
    offsets: [0, 8, 16],
  });
  expect(layout.allocSize(arrayType(vectorType(F32, 3), 2))).toBe(32);
  expect(new DataLayout('').abiAlign(I64)).toBe(4);
});

it.each([
  ['udiv i32 %x, 3', 'removable speculatable'],
  ['sdiv i32 %x, -1', 'removable'],
  ['load volatile i32, ptr %p', ''],
  ['call i32 @llvm.umin.i32(i32 %x, i32 1)', 'removable speculatable'],
  ['call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)', 'removable convergent'],
  ['call i32 @unknown()', ''],
])('%s is "%s"', (code, expected) => {
  const inst = parseFunction(`declare i32 @unknown()\ndefine i32 @f(i32 %x, ptr %p) {\n %v = ${code}\n ret i32 %v\n}`)
    .entry.instructions.first!;
  const traits = { removable: isRemovable(inst), speculatable: isSpeculatable(inst), convergent: isConvergent(inst) };
  expect(
    Object.entries(traits)
      .flatMap(([name, holds]) => (holds ? [name] : []))
      .join(' '),
  ).toBe(expected);
});
