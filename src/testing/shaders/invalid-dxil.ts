// Small DXIL shaders that each break one rule of validation.

interface Parts {
  readonly stage?: 'cs' | 'ps' | 'vs' | 'gs';
  readonly minor?: number;
  readonly threads?: number;
  /** Besides that for raw and structured buffers. */
  readonly flags?: number;
  readonly views?: string;
  readonly outputs?: string;
  readonly globals?: string;
}

/** The line of `@main`, on whose next line the body starts. */
export const ENTRY_LINE = 2;

/**
 * It has three raw buffers from `t2`, structured buffers at `u0` and `u1`, a typed one at `u2`, and 20 bytes at `b0`.
 */
export function dxilShader(body: string, parts: Parts = {}): string {
  const { stage = 'cs', minor = 0, threads = 64, flags = 0, views = '!10', outputs, globals = '' } = parts;
  const groupSize = stage === 'cs' ? `, i32 4, !{i32 ${threads}, i32 1, i32 1}` : '';
  const uavsAtEveryStage = stage === 'vs' || stage === 'gs' ? 0x10000 : 0;
  return `target triple = "dxil-ms-dx"
define void @main() {
${body}
  ret void
}
${globals}
%dx.types.Handle = type { i8* }
%dx.types.ResRet.i32 = type { i32, i32, i32, i32, i32 }
%dx.types.CBufRet.i32 = type { i32, i32, i32, i32 }
%Word = type { i32 }
${DECLARATIONS.filter((line) => body.includes(line.replace(/.*(@.*\().*/, '$1'))).join('\n')}
!dx.version = !{!{i32 1, i32 ${minor}}}
!dx.valver = !{!{i32 1, i32 8}}
!dx.shaderModel = !{!{!"${stage}", i32 6, i32 ${minor}}}
!dx.entryPoints = !{!1}
!dx.resources = !{!3}
!1 = !{void ()* @main, !"main", ${outputs ? `!{null, !{${outputs}}, null}` : 'null'}, !3, !2}
!2 = !{i32 0, i64 ${0x10 | uavsAtEveryStage | flags}${groupSize}}
!3 = !{!{${views}}, !{!20, !21, !22}, !{!30}, null}
!10 = !{i32 0, [3 x %Word]* undef, !"", i32 0, i32 2, i32 3, i32 11, i32 0, null}
!11 = !{i32 1, %Word* undef, !"", i32 0, i32 4, i32 1, i32 11, i32 0, null}
!12 = !{i32 1, %Word* undef, !"", i32 0, i32 9, i32 1, i32 12, i32 0, !{i32 1, i32 4096}}
!20 = !{i32 0, %Word* undef, !"", i32 0, i32 0, i32 1, i32 12, i1 false, i1 true, i1 false, !{i32 1, i32 4}}
!21 = !{i32 1, %Word* undef, !"", i32 0, i32 1, i32 1, i32 12, i1 false, i1 false, i1 false, !{i32 1, i32 4}}
!22 = !{i32 2, %Word* undef, !"", i32 0, i32 2, i32 1, i32 10, i1 false, i1 false, i1 false, !{i32 0, i32 5}}
!30 = !{i32 0, %Word* undef, !"", i32 0, i32 0, i32 1, i32 20, null}
!40 = !{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 4, i32 1, i8 4, i32 0, i8 0, null}
!41 = !{i32 0, !"SV_Target", i8 9, i8 16, !{i32 0}, i8 0, i32 1, i8 2, i32 0, i8 0, null}`;
}

const DECLARATIONS = [
  'float @dx.op.unary.f32(i32, float)',
  'double @dx.op.unary.f64(i32, double)',
  'i1 @dx.op.isSpecialFloat.f16(i32, half)',
  'void @dx.op.discard(i32, i1)',
  'void @dx.op.barrier(i32, i32)',
  'i32 @dx.op.viewID.i32(i32)',
  'i32 @dx.op.waveGetLaneIndex(i32)',
  'void @dx.op.storeOutput.f32(i32, i32, i32, i8, float)',
  '%dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)',
  'i32 @dx.op.bufferUpdateCounter(i32, %dx.types.Handle, i8)',
  '%dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32, %dx.types.Handle, i32, i32)',
  '%dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32, %dx.types.Handle, i32)',
  'void @dx.op.bufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8)',
].map((declaration) => `declare ${declaration}`);

const handle = (resourceClass: number, id: number, register: number | string = id): string =>
  `%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 ${resourceClass}, i32 ${id}, i32 ${register}, i1 false)\n`;
const step = (by: number): string => `call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %h, i8 ${by})\n`;
const load = (offset: string, from = '%h'): string =>
  `call %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32 68, %dx.types.Handle ${from}, i32 0, i32 ${offset})\n`;
const row = (index: number): string =>
  `call %dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32 59, %dx.types.Handle %h, i32 ${index})\n`;
const store = (operands: string, mask: number): string =>
  `call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %h, i32 0, i32 ${operands.replaceAll(' ', ', i32 ')}, i8 ${mask})\n`;
const output = (id: number, column: number): string =>
  `call void @dx.op.storeOutput.f32(i32 5, i32 ${id}, i32 0, i8 ${column}, float 1.0)\n`;
const unary = (operation: number): string => `call float @dx.op.unary.f32(i32 ${operation}, float 1.0)`;
const barrier = (mode: number): string => `call void @dx.op.barrier(i32 80, i32 ${mode})`;

const [DOUBLES, LOW_PRECISION] = [0x4, 0x20];
const SHARED = '@a = addrspace(3) global i32 undef\n@b = addrspace(3) global i32 undef';

export const SOUND_DXIL: readonly string[] = [
  dxilShader(`${unary(13)}\n${handle(0, 0, 4)}${load('undef')}${barrier(9)}`),
  dxilShader(`${handle(1, 0)}${step(1)}${step(1)}${store('0 7 undef undef undef', 1)}`),
  dxilShader(`${handle(2, 0)}${row(1)}${output(0, 0)}${barrier(2)}`, { stage: 'ps', outputs: '!41' }),
];

/** With each, the line of the body that is at fault, from 1, and words of our message. Line 0 is the entry point. */
// prettier-ignore
export const INVALID_DXIL: readonly (readonly [words: string, line: number, source: string])[] = [
  ['Sin has no f64 overload', 1, dxilShader('call double @dx.op.unary.f64(i32 13, double 1.0)', { flags: DOUBLES })],
  ['needs shader model 6.9', 1, dxilShader('call i1 @dx.op.isSpecialFloat.f16(i32 8, half 1.0)', { flags: LOW_PRECISION })],
  ['through @dx.op.binary', 1, dxilShader(unary(35))],
  ['no DXIL operation 9999', 1, dxilShader(unary(9999))],
  ['not available in a compute shader', 1, dxilShader('call void @dx.op.discard(i32 82, i1 true)')],
  ['needs shader model 6.1', 1, dxilShader('call i32 @dx.op.viewID.i32(i32 138)', { stage: 'vs' })],
  ['is a vector', 1, dxilShader('alloca <2 x i32>')],
  ['no type i24', 1, dxilShader('add i24 1, 1')],
  ['i8 only for', 1, dxilShader('add i8 1, 1')],
  ['several dimensions', 1, dxilShader('alloca [2 x [2 x i32]]')],
  ['the metadata !fpmath', 1, dxilShader('fdiv float 1.0, 3.0, !fpmath !{float 2.5}')],
  ['reads an undefined value', 1, dxilShader('add i32 1, undef')],
  ['divides by zero', 1, dxilShader('udiv i32 1, 0')],
  ['extractvalue only on', 1, dxilShader('extractvalue [2 x i32] zeroinitializer, 0')],
  ['no fixed bits', 1, dxilShader('bitcast i16 1 to half', { flags: LOW_PRECISION })],
  ['types of one size', 2, dxilShader('%p = alloca [2 x i32]\nbitcast [2 x i32]* %p to float*')],
  ['pointers to structs', 2, dxilShader('%p = alloca %Word\nbitcast %Word* %p to float*')],
  ['lies outside', 2, dxilShader('%p = alloca [2 x i32]\ngetelementptr [2 x i32], [2 x i32]* %p, i32 0, i32 2')],
  ['only on group-shared', 2, dxilShader('%p = alloca i32\natomicrmw add i32* %p, i32 1 seq_cst')],
  ["no 'fence'", 1, dxilShader('fence acq_rel')],
  ['only on integers', 1, dxilShader('atomicrmw xchg float addrspace(3)* @f, float 1.0 seq_cst', { globals: '@f = addrspace(3) global float undef' })],
  ['from one variable', 1, dxilShader('select i1 true, i32 addrspace(3)* @a, i32 addrspace(3)* @b', { globals: SHARED })],
  ['must be internal', 4, dxilShader('load i32, i32* @g', { globals: '@g = global i32 0' })],
  ['no recursion', 1, dxilShader('call void @main()')],
  ['several entries', 4, dxilShader('br i1 true, label %a, label %b\na:\nbr label %b\nb:\nbr i1 true, label %a, label %c\nc:')],
  ['no way out', 2, dxilShader('br label %a\na:\nbr label %a\nb:')],
  ['no SRV with the id 1', 1, dxilShader(handle(0, 1))],
  ['outside the resource at t2', 1, dxilShader(handle(0, 0, 5))],
  ['is no array', 2, dxilShader(`%i = add i32 0, 0\n${handle(1, 0, '%i')}`)],
  ['must come straight from', 3, dxilShader(`${handle(0, 0, 2)}%k = select i1 true, %dx.types.Handle %h, %dx.types.Handle %h\n${load('undef', '%k')}`)],
  ['read-only', 2, dxilShader(handle(0, 0, 2) + store('undef 1 undef undef undef', 1))],
  ['without a counter', 2, dxilShader(handle(1, 1) + step(1))],
  ['up or down, but not both', 3, dxilShader(handle(1, 0) + step(1) + step(-1))],
  ['takes a constant buffer', 2, dxilShader(handle(1, 0) + row(0))],
  ['past the end of b0', 2, dxilShader(handle(2, 0) + row(2))],
  ['needs an offset', 2, dxilShader(handle(1, 0) + load('undef'))],
  ['the second must be undef', 2, dxilShader(handle(0, 0, 2) + load('0'))],
  ['all four components', 2, dxilShader(handle(1, 2) + store('undef 1 undef undef undef', 1))],
  ['constant 1, 3, 7 or 15', 2, dxilShader(handle(1, 0) + store('0 undef 1 undef undef', 2))],
  ['an undefined value to a UAV', 2, dxilShader(handle(1, 0) + store('0 1 undef undef undef', 3))],
  ['leaves out must be undef', 2, dxilShader(handle(1, 0) + store('0 1 1 undef undef', 1))],
  ['t2 and t4 overlap', 0, dxilShader('', { views: '!10, !11' })],
  ['over the limit of 2048', 0, dxilShader('', { views: '!10, !12' })],
  ['group size', 0, dxilShader('', { threads: 2048 })],
  ["its stage's properties", 0, dxilShader('', { stage: 'gs' })],
  ['has no element 1', 1, dxilShader(output(1, 0), { stage: 'ps', outputs: '!41' })],
  ['outside SV_Target', 1, dxilShader(output(0, 3), { stage: 'ps', outputs: '!41' })],
  ['every component of SV_Position', 0, dxilShader(output(0, 0), { stage: 'vs', outputs: '!40' })],
  ['has no group', 1, dxilShader(barrier(9), { stage: 'ps' })],
  ['some kind of memory', 1, dxilShader(barrier(1))],
  ['they came in 6.6', 1, dxilShader(unary(83))],
  ['divide into quads', 1, dxilShader(unary(83), { minor: 6, threads: 6 })],
  ['declare the use of doubles', 1, dxilShader('fadd double 1.0, 2.0')],
  ['declare the use of wave operations', 1, dxilShader('call i32 @dx.op.waveGetLaneIndex(i32 111)')],
  ['which the code does not use', 0, dxilShader('', { flags: DOUBLES })],
];
