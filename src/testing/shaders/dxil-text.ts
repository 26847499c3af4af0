// DXIL text for tests, in the form that DXC writes, from a body and a short description of what it may use.

import { defined } from '../../compiler/support/assert.ts';
import * as dxil from '../../compiler/targets/dxil/enumerations.ts';
import { DXIL_OPERATIONS, type DxilOperation } from '../../compiler/targets/dxil/operations.ts';

export interface ResourceSketch {
  readonly shape: dxil.ResourceShape;
  readonly type?: dxil.ComponentType;
  /** Of a structured buffer's elements, or of a constant buffer. */
  readonly bytes?: number;
  readonly count?: number;
  readonly hasCounter?: boolean;
  readonly isCoherent?: boolean;
}

export interface ElementSketch {
  readonly semantic?: dxil.Semantic;
  readonly index?: number;
  readonly type?: dxil.ComponentType;
  readonly interpolation?: (typeof dxil.INTERPOLATION_MODES)[number];
  readonly rows?: number;
  readonly columns?: number;
}

export interface ShaderSketch {
  readonly stage: 'ps' | 'vs' | 'cs' | 'gs';
  /** By register, such as `t0`. Each that is not an array gets a handle of that name. */
  readonly resources?: Readonly<Record<string, ResourceSketch>>;
  /** Each takes registers of its own, in order. */
  readonly inputs?: readonly ElementSketch[];
  readonly outputs?: readonly ElementSketch[];
  readonly threads?: readonly number[];
  readonly waveSize?: number;
  /** Of the shader model; 8 by default. */
  readonly minor?: number;
  readonly flags?: bigint;
  readonly attributes?: string;
  readonly globals?: string;
}

const TYPES = `%dx.types.Handle = type { i8* }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }
%dx.types.ResRet.f16 = type { half, half, half, half, i32 }
%dx.types.ResRet.f64 = type { double, double, double, double, i32 }
%dx.types.ResRet.i16 = type { i16, i16, i16, i16, i32 }
%dx.types.ResRet.i32 = type { i32, i32, i32, i32, i32 }
%dx.types.ResRet.i64 = type { i64, i64, i64, i64, i32 }
%dx.types.CBufRet.i32 = type { i32, i32, i32, i32 }
%dx.types.Dimensions = type { i32, i32, i32, i32 }
%dx.types.SamplePos = type { float, float }
%dx.types.ResourceProperties = type { i32, i32 }
%resource = type { i32 }`;

/**
 * In `body`, `call float @Sin.f32(float %x)` stands for the call of that operation with its number, and `handle` for
 * the type of one. Operations are declared from their calls.
 */
export function shaderText(sketch: ShaderSketch, body: string): string {
  const { stage, inputs = [], outputs = [], threads = [64, 1, 1], waveSize, attributes = '', globals = '' } = sketch;
  const byClass = dxil.RESOURCE_CLASSES.map((resourceClass) =>
    Object.entries(sketch.resources ?? {}).filter(([name]) => name.startsWith(dxil.REGISTER_LETTERS[resourceClass])),
  );
  const handles = byClass.flatMap((resources, code) =>
    resources.flatMap(([name, { count = 1 }], id) =>
      count === 1 ? `%${name} = call handle @CreateHandle(i8 ${code}, i32 ${id}, i32 ${name.slice(1)}, i1 false)` : [],
    ),
  );
  const { code, declarations } = spellOperations([...handles, body].join('\n'));
  const properties = [
    ...(sketch.flags ? ['i32 0', `i64 ${sketch.flags}`] : []),
    ...(stage === 'cs' ? ['i32 4', numbers(threads)] : []),
    ...(waveSize ? ['i32 11', numbers([waveSize])] : []),
  ];
  return `target triple = "dxil-ms-dx"
${TYPES}
${globals}
define void @main() ${attributes} {
entry:
${code}
ret void
}
${declarations.join('\n')}
!dx.shaderModel = !{!0}
!dx.resources = !{!1}
!dx.entryPoints = !{!2}
!0 = !{!"${stage}", i32 6, i32 ${sketch.minor ?? 8}}
!1 = ${tuple(byClass.map((resources) => tuple(resources.map(resourceRecord))))}
!2 = !{void ()* @main, !"main", !{${signature(inputs)}, ${signature(outputs)}, null}, !1, ${tuple(properties)}}
`;
}

export function operationNamed(name: string): DxilOperation {
  return defined(
    DXIL_OPERATIONS.find((operation) => operation.name === name),
    `the operation ${name}`,
  );
}

function spellOperations(body: string): { code: string; declarations: string[] } {
  const declarations = new Set<string>();
  const spell = (_: string, result: string, name: string, suffix: string, args: string): string => {
    const { className, number } = operationNamed(name);
    const callee = `${result} @dx.op.${className}${suffix}`;
    const all = [`i32 ${number}`, ...(args.match(/[^,{\s][^,{]*(\{.*?\})?/g) ?? [])];
    declarations.add(`declare ${callee}(${all.map((arg) => arg.split(' ')[0]).join(', ')})`);
    return `call ${callee}(${all.join(', ')})`;
  };
  const code = body
    .replaceAll(/\bhandle\b/g, '%dx.types.Handle')
    .replaceAll(/call (\S+) @([A-Z]\w*)([.\w]*)\((.*)\)/g, spell);
  return { code, declarations: [...declarations] };
}

function tuple(fields: readonly string[]): string {
  return fields.length === 0 ? 'null' : `!{${fields.join(', ')}}`;
}

function numbers(values: readonly number[]): string {
  return tuple(values.map((value) => `i32 ${value}`));
}

function resourceRecord([name, resource]: [string, ResourceSketch], id: number): string {
  const { shape, type = 'f32', bytes = 16, count = 1, hasCounter = false, isCoherent = false } = resource;
  const start = `i32 ${id}, %resource* undef, !"", i32 0, i32 ${name.slice(1)}, i32 ${count}`;
  if (shape === 'CBuffer' || shape === 'Sampler') return `!{${start}, i32 ${shape === 'CBuffer' ? bytes : 0}, null}`;
  const traits = name.startsWith('u') ? `i1 ${isCoherent}, i1 ${hasCounter}, i1 false` : 'i32 0';
  const element = shape === 'StructuredBuffer' ? [1, bytes] : [0, dxil.COMPONENT_TYPES.indexOf(type)];
  return `!{${start}, i32 ${dxil.RESOURCE_SHAPES.indexOf(shape)}, ${traits}, ${numbers(shape === 'RawBuffer' ? [] : element)}}`;
}

function signature(elements: readonly ElementSketch[]): string {
  let register = 0;
  const records = elements.map(
    ({ semantic = 'Arbitrary', index = 0, type = 'f32', interpolation = 'linear', rows = 1, columns = 4 }, id) => {
      const indices = numbers(Array.from({ length: rows }, (_, row) => index + row));
      const kinds = `i8 ${dxil.COMPONENT_TYPES.indexOf(type)}, i8 ${dxil.SEMANTICS.indexOf(semantic)}`;
      const mode = dxil.INTERPOLATION_MODES.indexOf(interpolation);
      const name = semantic === 'Arbitrary' ? semantic : `SV_${semantic}`;
      register += rows;
      return `!{i32 ${id}, !"${name}", ${kinds}, ${indices}, i8 ${mode}, i32 ${rows}, i8 ${columns}, i32 ${register - rows}, i8 0, null}`;
    },
  );
  return tuple(records);
}
