import { expect, test } from 'vitest';
import type { Element, ElementType } from '../../../../exec/launch/elements.ts';
import { runShader, SHADER_TARGETS } from '../../../../testing/shaders/gcn-runs.ts';
import { operationNamed, shaderText } from '../../../../testing/shaders/dxil-text.ts';
import { shaderFlagBit } from '../../dxil/enumerations.ts';
import { MATH_LOWERINGS } from './math.ts';

const LANES = 12;
const NATIVE_16_BITS = shaderFlagBit('nativeLowPrecision');

interface Overload {
  readonly ir: string;
  readonly suffix: string;
  readonly values: readonly Element[];
  /** How far the hardware's approximations may be off, relative to max(1, |x|). */
  readonly tolerance: number;
}

const FLOATS = [0, 0.25, -0.75, 1, -1, 2.5, -3.5, 0.96875, 7, 'inf', '-inf', 'nan'];

function integers(bits: number): string[] {
  const top = 1n << BigInt(bits - 1);
  const pattern = 0x9a3c_05f0_7e81_00c6n >> BigInt(64 - bits);
  return [0n, 1n, 5n, 31n, 32n, 300n, top, top - 1n, 2n * top - 1n, 2n * top - 6n, pattern, pattern / 3n].map(String);
}

const OVERLOADS: Record<string, Overload> = {
  h: { ir: 'half', suffix: 'f16', values: FLOATS, tolerance: 2e-3 },
  f: { ir: 'float', suffix: 'f32', values: FLOATS, tolerance: 1e-5 },
  d: { ir: 'double', suffix: 'f64', values: FLOATS, tolerance: 0 },
  w: { ir: 'i16', suffix: 'i16', values: integers(16).map(Number), tolerance: 0 },
  i: { ir: 'i32', suffix: 'i32', values: integers(32).map(Number), tolerance: 0 },
  l: { ir: 'i64', suffix: 'i64', values: integers(64), tolerance: 0 },
};

/** The classes whose operands all have the overload's type, with their result where that is another. */
// prettier-ignore
const RESULTS: Record<string, string | undefined> = {
  unary: undefined, binary: undefined, tertiary: undefined, quaternary: undefined, dot2: undefined, dot3: undefined,
  dot4: undefined, dot4AddPacked: undefined, unaryBits: 'i32', isSpecialFloat: 'i1',
};

function operationsOn(letter: string) {
  return Object.keys(MATH_LOWERINGS)
    .map(operationNamed)
    .filter(({ className, overloads }) => className in RESULTS && overloads.includes(letter));
}

/** Each operation writes a row of `u0`, with one result for each lane's choice of operands. */
function shaderFor(letter: string): string {
  const { ir, suffix } = OVERLOADS[letter];
  const loads = [1, 5, 7, 11].map(
    (step, at) => `%scaled${at} = mul i32 %id, ${step}
    %moved${at} = add i32 %scaled${at}, ${at}
    %index${at} = urem i32 %moved${at}, ${LANES}
    %all${at} = call %dx.types.ResRet.${suffix} @RawBufferLoad.${suffix}(handle %t0, i32 %index${at}, i32 0, i8 1, i32 2)
    %x${at} = extractvalue %dx.types.ResRet.${suffix} %all${at}, 0`,
  );
  const calls = operationsOn(letter).map(({ name, className, operands }, row) => {
    const result = RESULTS[className] ?? ir;
    const cast = result === ir ? 'bitcast' : result === 'i1' ? 'uitofp' : ir === 'i16' ? 'trunc' : 'sext';
    return `%${name} = call ${result} @${name}.${suffix}(${operands.map((_, at) => `${ir} %x${at % 4}`).join(', ')})
    %value${row} = ${cast} ${result} %${name} to ${ir}
    %place${row} = add i32 %id, ${row * LANES}
    call void @RawBufferStore.${suffix}(handle %u0, i32 %place${row}, i32 0, ${ir} %value${row}, ${ir} undef, ${ir} undef, ${ir} undef, i8 1, i32 2)`;
  });
  const buffer = { shape: 'StructuredBuffer', bytes: Number(suffix.slice(1)) / 8 } as const;
  return shaderText(
    { stage: 'cs', minor: 9, threads: [LANES, 1, 1], flags: NATIVE_16_BITS, resources: { t0: buffer, u0: buffer } },
    ['%id = call i32 @ThreadId.i32(i32 0)', ...loads, ...calls].join('\n'),
  );
}

const CASES = Object.keys(OVERLOADS).flatMap((letter) =>
  SHADER_TARGETS.map((target) => [OVERLOADS[letter].ir, target, letter]),
);

test.each(CASES)('arithmetic on %s gives the same results interpreted and compiled for %s', (_, target, letter) => {
  const { suffix, values, tolerance } = OVERLOADS[letter];
  const type = suffix.replace('i', 'u') as ElementType;
  const operations = operationsOn(letter);
  const resources = {
    t0: { type, buffer: values },
    u0: { type, buffer: Array.from({ length: operations.length * LANES }, () => 77) },
  };
  const { dxil, ...later } = runShader(shaderFor(letter), { resources }, { target });
  const isClose = (a: Element, b: Element) =>
    a === b || (typeof a === 'number' && Math.abs(a - Number(b)) <= tolerance * Math.max(1, Math.abs(a)));
  const differences = Object.entries(later).flatMap(([step, { u0 }]) =>
    dxil.u0.flatMap((wanted, at) =>
      isClose(wanted, u0[at])
        ? []
        : `${operations[Math.floor(at / LANES)].name} in lane ${at % LANES}: ${wanted}, but ${step} ${u0[at]}`,
    ),
  );
  expect(differences).toEqual([]);
  expect(dxil.u0.map(Number)).not.toContain(77);
});
