/**
 * A vertex shader fetches its own inputs, and exports positions for the rasterizer and parameters for the pixel shader.
 */
import { poisonConstant } from '../../../../ir/constants.ts';
import type { Term } from '../../../../ir/formula.ts';
import { F32, I32, VOID } from '../../../../ir/types.ts';
import { defined } from '../../../../support/assert.ts';
import type { SignatureElement } from '../../../dxil/shader.ts';
import { refuse } from '../../prepare/expand/expander.ts';
import { dropUnusedArguments, prependArguments, scalarParameter, vectorParameter } from '../entry-arguments.ts';
import { encodePolicy, type Caches } from '../../isa/caches.ts';
import { lowerCalls, operationCalls, type GcnSite, type Job, type Lowerings } from '../lowering.ts';
import { elementsOf, typeOfMany } from '../resources/channels.ts';
import { BUFFER_DESCRIPTOR, loadFromTable, TABLE_POINTER } from '../resources/handles.ts';
import { encodeShadingRate } from './shading-rate.ts';
import {
  argument,
  emitExport,
  ExportList,
  Outputs,
  readInput,
  withStart,
  type Component,
  type Export,
  type Start,
} from './signatures.ts';

const PARAMETERS = [
  scalarParameter('vertex.buffers', TABLE_POINTER),
  scalarParameter('base.vertex', I32),
  scalarParameter('base.instance', I32),
  scalarParameter('view.id', I32),
  scalarParameter('attribute.ring', BUFFER_DESCRIPTOR),
  scalarParameter('attribute.offset', I32),
  vectorParameter('vertex.id', I32),
  vectorParameter('instance.id', I32),
  vectorParameter('vertex.slot', I32),
];

const FIRST_POSITION_TARGET = 12;
const FIRST_PARAMETER_TARGET = 32;
/** The position exports in order. Those that a shader leaves out are skipped, and the rest move up. */
const Position = { coordinates: 0, miscellaneous: 1, distances: 2 } as const;
const SHADING_RATE_CHANNEL = 1;
const LAYER_CHANNEL = 2;
const VIEWPORT_SHIFT = 16;
const REGISTER_BYTES = 16;

interface VertexState {
  readonly outputs: Outputs;
  readonly fetch: (component: Component) => Term;
}

export function lowerVertexStage(job: Job): void {
  prependArguments(job.entry, PARAMETERS);
  const outputs = new Outputs(job);
  withStart(job, (start) => lowerCalls(job, VERTEX_LOWERINGS, { outputs, fetch: vertexFetcher(start, job) }));
  outputs.finish((site, written) => {
    const parameters = parametersOf(written);
    const hasRing = job.subtarget.hasAttributeRing;
    if (hasRing) storeToAttributeRing(site, parameters, job.subtarget.caches);
    exportPositions(site, written, job);
    for (const { target, channels } of hasRing ? [] : parameters)
      emitExport(site, { target: FIRST_PARAMETER_TARGET + target, channels });
  });
  dropUnusedArguments(job.entry);
}

/** Each input register has a typed buffer of its own, and is fetched once, at the start, as far as it is read. */
function vertexFetcher(start: Start, job: Job): VertexState['fetch'] {
  const fetched = new Map<number, Term[]>();
  const reads = new Map<number, { site: GcnSite; width: number }>();
  for (const call of operationCalls(job).filter(({ operation }) => operation.name === 'LoadInput')) {
    const [id, column] = [call.number('inputSigId'), call.number('colIndex')];
    const { site, width } = reads.get(id) ?? { site: start(call), width: 0 };
    reads.set(id, { site, width: Math.max(width, column + 1) });
  }
  return ({ element, row, column }) => {
    const { site, width } = defined(reads.get(element.id), 'a read of the input');
    if (element.semantic === 'VertexID') return argument(site, 'vertex.id');
    if (element.semantic === 'InstanceID') return argument(site, 'instance.id');
    const register = element.startRow + row;
    const values = fetched.get(register) ?? fetchRegister(site, register, Math.min(element.columns, width));
    fetched.set(register, values);
    return values[column];
  };
}

function fetchRegister(site: GcnSite, register: number, width: number): Term[] {
  const descriptor = loadFromTable(
    site,
    BUFFER_DESCRIPTOR,
    argument(site, 'vertex.buffers'),
    REGISTER_BYTES * register,
  );
  const index = argument(site, 'vertex.id').add(argument(site, 'base.vertex'));
  const type = typeOfMany(F32, width);
  return elementsOf(site.amdgcn('struct.buffer.load.format', [type], type, descriptor, index, 0, 0, 0));
}

function exportPositions(site: GcnSite, written: ReadonlyMap<Component, Term>, { shader, subtarget }: Job): void {
  const positions = new ExportList();
  // The hardware waits for a position even from a shader that feeds another stage.
  [0, 0, 0, 1].forEach((value, channel) => positions.set(Position.coordinates, channel, site.f32(value)));
  for (const [component, value] of written) {
    const { semantic, name } = component.element;
    if (semantic === 'Position') {
      positions.set(Position.coordinates, component.column, value);
    } else if (semantic === 'ClipDistance' || semantic === 'CullDistance') {
      const index = distanceIndex(component, shader.outputs);
      positions.set(Position.distances + (index >> 2), index & 3, value);
    } else if (semantic === 'RenderTargetArrayIndex' || semantic === 'ViewportArrayIndex') {
      const field = value.asInteger().shl(semantic === 'ViewportArrayIndex' ? VIEWPORT_SHIFT : 0);
      const both = positions.get(Position.miscellaneous, LAYER_CHANNEL)?.asInteger().or(field) ?? field;
      positions.set(Position.miscellaneous, LAYER_CHANNEL, both.cast('bitcast', F32));
    } else if (semantic === 'ShadingRate') {
      positions.set(Position.miscellaneous, SHADING_RATE_CHANNEL, encodeShadingRate(value, subtarget));
    } else if (semantic !== 'Arbitrary') {
      refuse(site.inst, `Reconverge cannot compile the output ${name} of a vertex shader`);
    }
  }
  const all = positions.exports();
  all.forEach(({ channels }, at) =>
    emitExport(site, { target: FIRST_POSITION_TARGET + at, channels }, at === all.length - 1),
  );
}

/** Clip distances come first and cull distances after them, with no gaps. */
function distanceIndex({ element, row, column }: Component, signature: readonly SignatureElement[]): number {
  const distances = ['ClipDistance', 'CullDistance'].flatMap((kind) =>
    signature.filter(({ semantic }) => semantic === kind),
  );
  const before = distances.slice(0, distances.indexOf(element));
  return before.reduce((count, { rows, columns }) => count + rows * columns, row * element.columns + column);
}

/** A parameter has the number of its register in the signature, by which the pixel shader finds it. */
function parametersOf(written: ReadonlyMap<Component, Term>): Export[] {
  const parameters = new ExportList();
  for (const [{ element, row, column }, value] of written)
    if (element.semantic !== 'Position' && element.semantic !== 'ShadingRate')
      parameters.set(element.startRow + row, element.startColumn + column, value);
  return parameters.exports();
}

/** From gfx11 on, parameters go through memory. They must be there before the position lets pixel shaders start. */
function storeToAttributeRing(site: GcnSite, parameters: readonly Export[], caches: Caches): void {
  // The ring is swizzled, and any compute unit may read it.
  const policy = caches.swizzleMask | encodePolicy(caches.scopes.agent.load ?? {}, caches);
  const [ring, slot, base] = ['attribute.ring', 'vertex.slot', 'attribute.offset'].map((name) => argument(site, name));
  for (const { target, channels } of parameters) {
    const data = site.vector(channels.map((channel) => channel ?? site.term(poisonConstant(F32))));
    const place = [ring, slot, REGISTER_BYTES * target, base];
    site.amdgcn('struct.buffer.store', [data.type], VOID, data, ...place, policy);
  }
  if (parameters.length > 0) site.fence('release', 'agent');
}

export const VERTEX_LOWERINGS: Lowerings<VertexState> = {
  LoadInput: (call, { fetch }) => readInput(call, fetch),
  StoreOutput: (call, { outputs }) => outputs.store(call),
  ViewID: (call) => argument(call, 'view.id'),
  StartVertexLocation: (call) => argument(call, 'base.vertex'),
  StartInstanceLocation: (call) => argument(call, 'base.instance'),
};
