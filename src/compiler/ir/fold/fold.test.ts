import { describe, expect, test } from 'vitest';
import { parseIr } from '../../../testing/ir/text.ts';
import { printValue } from '../../text/printer.ts';
import { foldLoad } from './fold-load.ts';
import { foldInstruction } from './fold.ts';

const GLOBALS = `
@a = global i32 0
@b = global i32 0
@weak = extern_weak global i32
@table = constant { i8, [2 x float] } { i8 7, [2 x float] [float 1.0, float 2.0] }`;

function fold(instruction: string): string | undefined {
  const module = parseIr(`${GLOBALS}\ndefine void @f() {\n  %r = ${instruction}\n  ret void\n}`);
  const [inst] = module.definitions()[0].instructions();
  const folded = inst.is('load') ? foldLoad(inst.operand(0), inst.type, module.layout) : foldInstruction(inst);
  return folded && printValue(folded, module);
}

/** Each line is an instruction, `=>`, and what it folds to, or `no`. */
function table(text: string): void {
  const rows = text
    .trim()
    .split('\n')
    .map((line) => line.split('=>').map((part) => part.trim()));
  test.each(rows)('%s', (instruction, expected) => expect(fold(instruction) ?? 'no').toBe(expected));
}

describe('integers', () => {
  table(`
    add i8 200, 100 => 44
    add nuw i8 200, 100 => poison
    add nsw i8 100, 100 => poison
    mul i128 18446744073709551616, -3 => -55340232221128654848
    sdiv i8 -7, 2 => -3
    srem i8 -7, 2 => -1
    sdiv i8 -128, -1 => poison
    udiv i8 1, 0 => poison
    udiv exact i8 7, 2 => poison
    shl i8 1, 8 => poison
    shl nsw i8 -1, 7 => -128
    shl nsw i8 1, 7 => poison
    ashr i3 -4, 1 => -2
    lshr exact i8 3, 1 => poison
    or disjoint i8 3, 1 => poison
    icmp slt i1 true, false => true
    icmp samesign ult i8 1, -1 => poison
    trunc nuw i16 256 to i8 => poison
    zext nneg i8 -1 to i16 => poison`);
});

describe('floats', () => {
  table(`
    fadd half 0xH3C00, 0xH1000 => 0xH3C00
    fdiv float 1.0, 0.0 => 0x7FF0000000000000
    fdiv ninf float 1.0, 0.0 => poison
    fadd float 0x7FF4000000000000, 1.0 => 0x7FFC000000000000
    frem double -5.0, 5.0 => -0.000000e+00
    fcmp ult float 0x7FF8000000000000, 1.0 => true
    fptoui float -0.5 to i8 => 0
    fptosi float 128.0 to i8 => poison
    sitofp i1 true to float => -1.000000e+00
    fadd fp128 0xL00000000000000000000000000000000, 0xL00000000000000000000000000000000 => no`);
});

describe('undef', () => {
  table(`
    add i8 undef, 1 => undef
    and i8 undef, 5 => 0
    or i8 undef, 5 => -1
    xor i8 undef, undef => 0
    mul i8 undef, 2 => 0
    udiv i8 1, undef => poison
    zext i8 undef to i16 => 0
    icmp ult i8 undef, 0 => false
    fadd float undef, 1.0 => 0x7FF8000000000000
    and i8 poison, 0 => poison
    select i1 true, i8 1, i8 poison => 1
    freeze <2 x i8> <i8 poison, i8 3> => <i8 0, i8 3>
    add <2 x i8> <i8 undef, i8 1>, <i8 1, i8 1> => <i8 undef, i8 2>`);
});

describe('vectors and aggregates', () => {
  table(`
    bitcast <2 x i8> <i8 1, i8 2> to i16 => 513
    bitcast <4 x i8> <i8 poison, i8 0, i8 1, i8 0> to <2 x i16> => <i16 poison, i16 1>
    bitcast <4 x i1> <i1 true, i1 false, i1 true, i1 false> to i4 => 5
    extractelement <2 x i8> <i8 1, i8 2>, i32 2 => poison
    shufflevector <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>, <3 x i32> <i32 3, i32 poison, i32 0> => <i8 4, i8 poison, i8 1>
    insertvalue { i8, [1 x i8] } undef, i8 4, 1, 0 => { i8 undef, [1 x i8] c"\\04" }`);
});

describe('intrinsics', () => {
  table(`
    call i8 @llvm.sadd.sat.i8(i8 100, i8 100) => 127
    call i8 @llvm.ushl.sat.i8(i8 100, i8 2) => -1
    call i8 @llvm.fshl.i8(i8 1, i8 128, i8 9) => 3
    call i24 @llvm.bitreverse.i24(i24 1) => -8388608
    call i8 @llvm.ctlz.i8(i8 0, i1 true) => poison
    call i2 @llvm.scmp.i2.i8(i8 -1, i8 1) => -1
    call i8 @llvm.sdiv.fix.i8(i8 -3, i8 4, i32 1) => -2
    call { <2 x i8>, <2 x i1> } @llvm.umul.with.overflow.v2i8(<2 x i8> <i8 16, i8 2>, <2 x i8> <i8 16, i8 3>) => { <2 x i8> <i8 0, i8 6>, <2 x i1> <i1 true, i1 false> }
    call i8 @llvm.vector.reduce.smin.v3i8(<3 x i8> <i8 1, i8 -2, i8 3>) => -2
    call float @llvm.vector.reduce.fadd.v2f32(float 1.0, <2 x float> <float 2.0, float 4.0>) => 7.000000e+00
    call i8 @llvm.fptosi.sat.i8.f32(float 0xFFF0000000000000) => -128
    call float @llvm.minnum.f32(float 0x7FF8000000000000, float 2.0) => 2.000000e+00
    call { float, i32 } @llvm.frexp.f32.i32(float 0.25) => { float 5.000000e-01, i32 -1 }
    call i32 @llvm.amdgcn.sbfe.i32(i32 240, i32 4, i32 4) => -1
    call i32 @llvm.amdgcn.perm(i32 u0x11223344, i32 u0x55667788, i32 u0x0C0D0400) => 16729224
    call i32 @llvm.amdgcn.workitem.id.x() => no`);
});

describe('addresses', () => {
  table(`
    icmp eq ptr @a, @b => false
    icmp ne ptr @a, null => true
    icmp eq ptr @weak, null => no
    icmp eq ptr @a, getelementptr (i32, ptr @b, i32 1) => no
    addrspacecast ptr null to ptr addrspace(3) => addrspacecast (ptr null to ptr addrspace(3))
    getelementptr i32, ptr @a, i32 0 => @a
    load float, ptr getelementptr (i8, ptr @table, i32 8) => 2.000000e+00
    load i32, ptr getelementptr (i8, ptr @table, i32 4) => 1065353216
    load i32, ptr getelementptr (i8, ptr @table, i32 10) => no
    load i32, ptr @a => no`);
});
