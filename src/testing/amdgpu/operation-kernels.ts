// Kernels that apply single operations to awkward numbers, for comparing a backend with the interpreter.

import { numberToFloat, type FloatFormat } from '../../compiler/support/float.ts';
import { Random } from '../../compiler/support/random.ts';
import type { PlanRequest } from '../../engine/plan.ts';
import type { BufferArgument, Launch } from '../../exec/launch/launch.ts';
import { compileChecked } from './compile.ts';
import type { OperationSuite } from './operation-suites.ts';

/** Which operands differ between lanes, and so which unit does the work. */
export type Spread = 'divergent' | 'uniform' | 'mixed';

const CASES = 32;
const SLOT_BYTES = 32;
const OUTPUTS = { integer: 'u64', half: 'f16', float: 'f32', double: 'f64' } as const;
const FLOAT_BITS: Partial<Record<string, number>> = { half: 16, float: 32, double: 64 };
const AWKWARD_FLOATS = [
  0,
  -0,
  1,
  -1,
  0.5,
  -2.5,
  3.5,
  255,
  2 ** 31,
  -(2 ** 40),
  1e-7,
  1e-40,
  1e-310,
  65504,
  3e38,
  Infinity,
  -Infinity,
  NaN,
];

function awkwardBits(type: string, random: Random): bigint {
  if (type === '<2 x half>') return (awkwardBits('half', random) << 16n) | awkwardBits('half', random);
  const floatBits = FLOAT_BITS[type];
  if (floatBits) {
    const moderate = (random.word() / 2 ** 31 - 1) * 2 ** random.between(-4, 12);
    return random.chance(0.2)
      ? random.bits(floatBits)
      : numberToFloat(type as FloatFormat, random.chance(0.5) ? moderate : random.pick(AWKWARD_FLOATS));
  }
  const bits = Number(/^i(\d+)$/.exec(type)?.[1] ?? 128);
  const edge = 1n << BigInt(random.chance(0.5) ? bits - 1 : random.below(bits));
  return random.pick([
    BigInt(random.between(-2, 9)),
    edge,
    edge - 1n,
    -edge,
    random.bits(bits),
    random.bits(random.between(1, bits)),
  ]);
}

function launchFor({ type, tolerance }: OperationSuite, count: number, spread: Spread, seed: number): Partial<Launch> {
  const random = new Random(seed);
  const input = Array.from({ length: 3 * CASES }, () => awkwardBits(type, random)).flatMap((bits) =>
    [0n, 32n, 64n, 96n].map((shift) => Number(BigInt.asUintN(32, bits >> shift))),
  );
  const outputs = Object.values(OUTPUTS).map((element): BufferArgument => {
    const length = (count * CASES * SLOT_BYTES * 8) / Number(element.slice(1));
    return { type: element, buffer: Array.from({ length }, () => 0) };
  });
  const lanes = { divergent: CASES, uniform: 1, mixed: CASES / 4 }[spread];
  return {
    workgroupSize: [lanes, 1, 1],
    workgroups: [CASES / lanes, 1, 1],
    args: [{ type: 'u32', buffer: input }, ...outputs],
    tolerance,
  };
}

function statements(operation: string, index: number, type: string): string {
  const [, length, element] = /^<(\d+) x (\w+)>$/.exec(type) ?? [];
  const mangled = length
    ? `v${length}${element.replace('half', 'f16')}`
    : FLOAT_BITS[type]
      ? `f${FLOAT_BITS[type]}`
      : type;
  const text = operation
    .replaceAll(/%(?![abc]\b)(\w+)/g, `%$1.${index}`)
    .replaceAll(/\bT\b/g, type)
    .replaceAll(/\bB\b/g, `<${length} x i1>`)
    .replaceAll(/\bM\b/g, mangled);
  const [result, code] = text.split(': ');
  const steps = code.split('; ');
  return [
    ...steps.with(-1, `%result${index} = ${steps.at(-1)}`),
    `%slot${index} = getelementptr [${CASES} x [${SLOT_BYTES} x i8]], ptr addrspace(1) %${result in OUTPUTS ? result : 'integer'}, i32 ${index}, i32 %case`,
    `store ${result} %result${index}, ptr addrspace(1) %slot${index}, align 16`,
  ].join('\n  ');
}

function kernelFor(type: string, operations: readonly string[], spread: Spread): string {
  const indices = ['%case', spread === 'mixed' ? '%group' : '%case', '%case'];
  const loads = ['a', 'b', 'c'].map(
    (name, at) => `%${name}.at = getelementptr [3 x <4 x i32>], ptr addrspace(1) %in, i32 ${indices[at]}, i32 ${at}
  %${name} = load ${type}, ptr addrspace(1) %${name}.at, align 16`,
  );
  const outputs = Object.keys(OUTPUTS).map((name) => `ptr addrspace(1) %${name}`);
  return `define amdgpu_kernel void @operate(ptr addrspace(1) %in, ${outputs.join(', ')}) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, ${spread === 'uniform' ? 1 : CASES / 4}
  %case = add i32 %first, ${spread === 'uniform' ? 0 : '%lane'}
  ${loads.join('\n  ')}
  ${operations.map((operation, index) => statements(operation, index, type)).join('\n  ')}
  ret void
}`;
}

/** The operations whose compiled code disagrees with the interpreter, each with the reason. */
export function miscompiledOperations(suite: OperationSuite, spread: Spread, request: PlanRequest, seed = 1): string[] {
  const failures = (operations: readonly string[]): string[] => {
    try {
      compileChecked(
        kernelFor(suite.type, operations, spread),
        request,
        launchFor(suite, operations.length, spread, seed),
      );
      return [];
    } catch (error) {
      const reason = String(error).split('\n')[0];
      const half = operations.length >> 1;
      const smaller = half > 0 ? [...failures(operations.slice(0, half)), ...failures(operations.slice(half))] : [];
      return smaller.length > 0 ? smaller : [`${operations.join(' | ')}: ${reason}`];
    }
  };
  const batches = Array.from({ length: Math.ceil(suite.operations.length / 16) }, (_, at) =>
    suite.operations.slice(16 * at, 16 * at + 16),
  );
  return batches.flatMap(failures);
}
