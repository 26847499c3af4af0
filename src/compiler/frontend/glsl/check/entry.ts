// Puts the checked declarations together as a program.

import type { Descriptor } from '../../../ir/shader/interface.ts';
import type { ConstantBuffer, ShaderFunction, ShaderProgram } from '../../tree/program.ts';
import { innermost, VOID_TYPE, type ShaderType } from '../../tree/types.ts';
import { layoutOfMembers } from './block-layout.ts';
import type { Bound, Checker } from './checker.ts';
import { connectVaryings } from './locations.ts';
import { opaqueOf } from './opaque-types.ts';
import { isMainImage, mainAround } from './shadertoy.ts';
import type { FunctionSymbol } from './symbols.ts';

const START = { line: 1, column: 1 };

function definitionsOf(c: Checker, name: string): FunctionSymbol[] {
  const symbol = c.fileScope.symbols.get(name);
  return symbol?.kind === 'overloads' ? symbol.members.filter(({ isDefined }) => isDefined) : [];
}

function findEntry(c: Checker, name = 'main'): ShaderFunction | undefined {
  const isImage = c.settings.dialect.family === 'Shadertoy';
  const all = definitionsOf(c, isImage ? 'mainImage' : name);
  const found = all.find(
    isImage ? isMainImage : ({ result, parameters }) => result === VOID_TYPE && parameters.length === 0,
  );
  if (found) return isImage ? mainAround(c, found) : found.shader;
  const wanted = isImage ? "'void mainImage(out vec4 colour, in vec2 position)'" : `'void ${name}()'`;
  const alternative = all.length === 0 && !isImage && name === 'main' ? ", or Shadertoy's 'mainImage'" : '';
  c.error(all[0]?.span ?? START, `the shader needs a function ${wanted}${alternative}`);
  return undefined;
}

/** How many resources each opaque member has: two for a combined sampler, and otherwise one. */
function opaqueMembers(type: ShaderType): number[] {
  const inner = innermost(type);
  if (inner.kind === 'struct')
    return opaqueOf(inner) ? [2] : inner.fields.flatMap((field) => opaqueMembers(field.type));
  return inner.kind === 'resource' ? [1] : [];
}

/** OpenGL numbers each of these apart. */
function kindOf({ variable }: Bound): string {
  const type = innermost(variable.type);
  if (type.kind === 'resource' && type.block) return type.block.kind === 'uniform' ? 'uniform' : 'buffer';
  return opaqueOf(type)?.role === 'image' ? 'image' : 'texture';
}

/** What has no binding takes the lowest that is free. One that another kind of resource has moves to the next set. */
function assignDescriptors(c: Checker): void {
  const kinds = new Map<string, string>();
  const at = (set: number, binding: number): string | undefined => kinds.get(`${set} ${binding}`);
  for (const each of c.bound.toSorted((a, b) => Number(a.binding === undefined) - Number(b.binding === undefined))) {
    const kind = kindOf(each);
    each.variable.descriptors = opaqueMembers(each.variable.type).flatMap((resources, member): Descriptor[] => {
      let { set = 0, binding = 0 } = each;
      if (each.binding === undefined || member > 0) while (at(set, binding)) binding++;
      else if (each.set === undefined && c.settings.dialect.family !== 'Vulkan')
        while ((at(set, binding) ?? kind) !== kind) set++;
      kinds.set(`${set} ${binding}`, kind);
      return Array.from({ length: resources }, () => ({ set, binding }));
    });
  }
}

/** Whether resources of two kinds are used at one binding, as only OpenGL allows. */
export function sharesBindings(c: Checker): boolean {
  const used = c.bound.filter(({ variable, binding }) => binding !== undefined && c.mentioned.has(variable));
  return used.some((one) => used.some((other) => one.binding === other.binding && kindOf(one) !== kindOf(other)));
}

/** Shadertoy's own uniforms keep their places, but only those in use are listed. */
export function looseBlock(c: Checker): ConstantBuffer {
  const all = c.looseUniforms;
  const isListed = (_: unknown, at: number): boolean =>
    c.settings.dialect.family !== 'Shadertoy' || c.mentioned.has(all[at]) || !c.builtinScope.symbols.has(all[at].name);
  const whole = layoutOfMembers(
    all.map((field) => ({ field })),
    'std140',
  );
  const [members, layout] = [all.filter(isListed), { ...whole, members: whole.members.filter(isListed) }];
  const name = 'uniforms';
  return {
    name,
    span: members[0]?.span ?? START,
    shape: 'CBuffer',
    registers: [],
    members,
    layout,
    descriptors: [{ name }],
  };
}

/** Undefined if there are errors. */
export function assembleProgram(c: Checker, entryName: string | undefined): ShaderProgram | undefined {
  assignDescriptors(c);
  const main = c.reporter.hasErrors ? undefined : findEntry(c, entryName);
  const outputs = main && connectVaryings(c);
  if (!main || c.reporter.hasErrors) return undefined;
  const { stage } = c.settings;
  return {
    entry: {
      function: main,
      stage,
      groupSize: stage === 'compute' ? c.groupSize : undefined,
      testsDepthEarly: c.testsDepthEarly,
      countsRowsUpwards: stage === 'pixel' && c.hasLowerLeftOrigin,
      outputs,
    },
    api: 'vulkan',
    minor: 8,
    functions: c.functions,
    globals: [looseBlock(c), ...c.varyings.map(({ variable }) => variable), ...c.globals],
    hasNative16BitTypes: true,
    isStrict: false,
  };
}
