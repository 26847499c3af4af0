import { describe, expect, it } from 'vitest';
import { parseIr } from '../../testing/ir/text.ts';
import { printModule } from '../text/printer.ts';
import { charactersOf } from './bitstream.ts';
import { BlockId } from './codes.ts';
import { readBitcode } from './reader.ts';
import { writeBitstream } from './write-bitstream.ts';
import { writeBitcode } from './writer.ts';

const EVERYTHING = `target datalayout = "e-p:32:32"
target triple = "dxil-ms-dx"

%list = type { i32, %list* }

@shared = external addrspace(3) global [4 x i32], align 4
@table = internal unnamed_addr constant [2 x double] [double -1.500000e+00, double 0x7FF8000000000001]
@head = global %list { i32 -2147483648, %list* @head }

define i64 @f(i32 %x, <2 x half> %v, i32* noalias dereferenceable(8) %p) #0 {
entry:
  %slot = alloca [2 x float], align 8
  br label %late

early:
  %forward = add nuw nsw i32 %later, %later
  %wide = sext i32 %forward to i64
  %pick = select i1 %test, i64 %wide, i64 -9223372036854775808
  ret i64 %pick

late:
  %i = phi i32 [ 0, %entry ], [ %later, %late ]
  %later = sdiv exact i32 %i, %x
  %at = getelementptr inbounds [2 x float], [2 x float]* %slot, i32 0, i32 %i
  %old = load volatile float, float* %at, align 4, !dx.precise !1
  %new = fmul fast float %old, 2.000000e+00
  store float %new, float* %at, align 4
  %test = fcmp nnan ult float %old, %new
  %sum = atomicrmw umax i32 addrspace(3)* getelementptr inbounds ([4 x i32], [4 x i32] addrspace(3)* @shared, i32 0, i32 1), i32 %i seq_cst
  %swap = cmpxchg i32* %p, i32 %sum, i32 1 acq_rel monotonic
  %seen = extractvalue { i32, i1 } %swap, 0
  %pair = insertvalue { i32, i1 } %swap, i32 %seen, 0
  %mixed = shufflevector <2 x half> %v, <2 x half> undef, <3 x i32> <i32 1, i32 undef, i32 0>
  %lane = extractelement <3 x half> %mixed, i32 2
  %back = insertelement <2 x half> %v, half %lane, i32 0
  %again = tail call i64 @f(i32 %seen, <2 x half> %back, i32* null) #0
  switch i32 %i, label %late [
    i32 7, label %early
    i32 8, label %never
  ], !dx.hint !0

never:
  unreachable
}

attributes #0 = { nounwind "mode"="fast" }

!named = !{!0, !1}

!0 = distinct !{!0, !"hint", null, i64 (i32, <2 x half>, i32*)* @f}
!1 = !{i32 1}
`;

describe('LLVM 3.7 bitcode', () => {
  it('carries every kind of instruction, constant and metadata there and back', () => {
    const module = parseIr(EVERYTHING);
    expect(printModule(readBitcode(writeBitcode(module)))).toBe(printModule(module));
  });

  it('refuses what it cannot hold, at its line', () => {
    const module = parseIr('define i32 @f(i32 %x) {\n  %y = freeze i32 %x\n  ret i32 %y\n}');
    expect(() => writeBitcode(module)).toThrow(
      expect.objectContaining({
        message: expect.stringContaining("'freeze'"),
        span: expect.objectContaining({ line: 2 }),
      }),
    );
  });

  it('names the producer of newer bitcode', () => {
    const newer = writeBitstream({
      id: BlockId.identification,
      entries: [{ code: 1, fields: charactersOf('LLVM22.1.0') }],
    });
    expect(() => readBitcode(newer)).toThrow(/bitcode from LLVM22\.1\.0.*llvm-dis/);
  });
});
