/**
 * Which variables of the source a value was assigned to. This is never printed and no pass decides by it.
 *
 * A stack slot or a global knows the variable that lives in it. Promoting it marks each value that was stored there,
 * scalar by scalar. The marks follow `replaceAllUsesWith` and copied blocks. A pass that changes in place what an
 * instruction computes must `forgetVariables`, since a wrong name is worse than none.
 */
import type { Span } from '../support/diagnostics.ts';
import type { DataLayout } from './data-layout.ts';
import { scalarOf, type Type } from './types.ts';
import type { Value, ValueBase } from './value.ts';

/** The steps from a variable to a part of it, as the source spells them: `.position`, `[2]`, `.y`. */
export type Path = readonly string[];

export interface SourceVariable {
  readonly name: string;
  /** Its declaration, if the source is the user's text. */
  readonly span?: Span;
  /** The id of the slot that a front end gave it. */
  readonly slotId?: number;
  /** The scalar that starts at a byte offset, if one does. */
  scalarAt(offset: number): { readonly path: Path; readonly bytes: number } | undefined;
}

/** Memory that holds a variable, from the variable's byte `offset` on. */
export interface Home {
  readonly variable: SourceVariable;
  readonly offset: number;
  /** How many inlined calls deep it is declared. */
  readonly depth: number;
}

/** One scalar of a variable. */
export interface VariablePart {
  readonly variable: SourceVariable;
  readonly path: Path;
  readonly depth: number;
}

export interface VariableMarks {
  readonly home?: Home;
  /** For each element of a vector, or for a scalar. The best name comes first. */
  readonly lanes: (readonly VariablePart[] | undefined)[];
}

/** A value that is handed from function to function has a name in each. */
const MAX_NAMES = 3;
const NO_PARTS: readonly VariablePart[] = [];

export function setHome(pointer: Value, home: Home): void {
  if (pointer.tracksUses) pointer.variables = { home, lanes: pointer.variables?.lanes ?? [] };
}

/** The home that starts `offset` bytes into what `pointer` leads to. */
export function homeAt(pointer: Value, offset = 0): Home | undefined {
  const home = pointer.variables?.home;
  if (!home) return undefined;
  const calls = pointer.kind === 'instruction' ? (pointer.origin.inlinedAt?.length ?? 0) : 0;
  return { variable: home.variable, offset: home.offset + offset, depth: Math.max(home.depth, calls) };
}

/** What each scalar of a value would be, were it stored in `home`. */
export function partsIn(home: Home, type: Type, layout: DataLayout): (VariablePart | undefined)[] {
  const { variable, offset, depth } = home;
  const scalar = scalarOf(type);
  if (scalar.kind !== 'int' && scalar.kind !== 'float' && scalar.kind !== 'pointer') return [];
  const bytes = layout.storeSize(scalar);
  return Array.from({ length: type.kind === 'vector' ? type.length : 1 }, (_, lane) => {
    const found = variable.scalarAt(offset + lane * bytes);
    return found?.bytes === bytes ? { variable, path: found.path, depth } : undefined;
  });
}

export function markAssigned(value: Value, home: Home | undefined, layout: DataLayout): void {
  if (!home || !isComputed(value)) return;
  partsIn(home, value.type, layout).forEach((part, lane) => part && markLane(value, lane, [part]));
}

/** The marks go where the scalar is computed, because what only moves it between vectors is soon removed. */
export function markLane(value: Value, lane: number, parts: readonly VariablePart[]): void {
  let place: Lane = { value, lane };
  for (const source of sourcesOf(value, lane)) place = source;
  addMarks(place.value, place.lane, parts);
}

export function addMarks(value: Value, lane: number, parts: readonly VariablePart[]): void {
  if (parts.length === 0 || !isComputed(value)) return;
  const { lanes } = (value.variables ??= { lanes: [] });
  lanes[lane] = mergedParts(lanes[lane] ?? NO_PARTS, parts);
}

/** The variables that one scalar of a value was assigned to. */
export function partsHeldBy(value: Value, lane = 0): readonly VariablePart[] {
  let parts = value.variables?.lanes[lane] ?? NO_PARTS;
  for (const source of sourcesOf(value, lane))
    parts = mergedParts(parts, source.value.variables?.lanes[source.lane] ?? NO_PARTS);
  return parts;
}

/** `heir` has the value of `original`, or has it in another copy of the code. */
export function inheritVariables(heir: Value, original: ValueBase): void {
  const { variables } = original;
  if (!variables || heir.type !== original.type) return;
  if (variables.home && !heir.variables?.home) setHome(heir, variables.home);
  variables.lanes.forEach((parts, lane) => parts && markLane(heir, lane, parts));
}

/** For a copy whose operands are still the original's, and must not be marked. */
export function copyVariables(copy: Value, { variables }: Value): void {
  copy.variables = variables && { home: variables.home, lanes: [...variables.lanes] };
}

export function forgetVariables(value: Value): void {
  value.variables = undefined;
}

export function nameOfPart({ variable, path }: VariablePart): string {
  return variable.name + path.join('');
}

/** A caller's name for a value outlives its callee's. Otherwise the older name is the better. */
export function mergedParts(known: readonly VariablePart[], added: readonly VariablePart[]): readonly VariablePart[] {
  if (known.length === 0) return added;
  const isNew = (part: VariablePart): boolean =>
    !known.some((other) => other.variable === part.variable && nameOfPart(other) === nameOfPart(part));
  const fresh = added.filter(isNew);
  return fresh.length === 0 ? known : [...known, ...fresh].sort((a, b) => a.depth - b.depth).slice(0, MAX_NAMES);
}

interface Lane {
  readonly value: Value;
  readonly lane: number;
}

function isComputed({ kind }: Value): boolean {
  return kind === 'instruction' || kind === 'argument';
}

/** Unreachable code may move a scalar in a circle. */
const MAX_MOVES = 256;

/** The places that a scalar was moved through, nearest first. */
function sourcesOf(value: Value, lane: number): Lane[] {
  const sources: Lane[] = [];
  for (let at = movedFrom({ value, lane }); at && sources.length < MAX_MOVES; at = movedFrom(at)) sources.push(at);
  return sources;
}

function movedFrom({ value, lane }: Lane): Lane | undefined {
  if (value.kind !== 'instruction' || value.operandCount < 2) return undefined;
  const vector = value.operand(0);
  if (vector.type.kind !== 'vector') return undefined;
  if (value.is('shufflevector')) {
    const [picked, width] = [value.data.mask[lane], vector.type.length];
    return picked >= 0 ? { value: value.operand(Number(picked >= width)), lane: picked % width } : undefined;
  }
  const index = value.operand(value.operandCount - 1);
  if (index.kind !== 'int' || index.value >= vector.type.length) return undefined;
  if (value.opcode === 'extractelement') return { value: vector, lane: Number(index.value) };
  if (value.opcode !== 'insertelement') return undefined;
  return Number(index.value) === lane ? { value: value.operand(1), lane: 0 } : { value: vector, lane };
}
