// Flattens an entry point's parameters and result into the rows of its inputs and outputs.

import { i32Constant } from '../../ir/constants.ts';
import type { Varying } from '../../ir/shader/interface.ts';
import { InputError, type Span } from '../../support/diagnostics.ts';
import { slotsOf, storedVectors } from '../tree/layout.ts';
import { componentCount, isNumeric, type Annotated, type NumericType, type ShaderType } from '../tree/types.ts';
import { scalarKind } from './buffer-fields.ts';
import { upTo } from './lanes.ts';
import { swizzled } from './places/parts.ts';
import type { Place } from './places/place.ts';

/** A parameter, a result or a field. */
export interface Declared extends Annotated {
  readonly name: string;
  readonly type: ShaderType;
  readonly span: Span;
}

/** A scalar or vector that travels between stages. */
export interface Row {
  /** Its varying's position in the list. */
  readonly id: number;
  readonly row: number;
  readonly type: NumericType;
  readonly span: Span;
  readonly name: string;
  /** Finds it in the parameter or result. */
  within(whole: Place): Place;
}

/** What a part of a parameter takes over from what is around it. */
interface Context extends Pick<Annotated, 'interpolation'> {
  /** An outer semantic hides the inner ones, and numbers all the rows under it. */
  readonly semantic: { readonly name: string; next: number } | undefined;
  readonly name: string;
  readonly span: Span;
  /** The fields that lead here. The elements of an array share theirs, and so a varying. */
  readonly key: string;
  readonly within: Row['within'];
}

const MAX_ROWS = 4096;

export class Signature {
  readonly varyings: (Varying & { rows: number; indices: number[] })[] = [];
  private readonly side: string;
  private rowCount = 0;

  constructor(side: 'input' | 'output') {
    this.side = side;
  }

  add(declared: Declared): Row[] {
    const rows: Row[] = [];
    const ids = new Map<string, number>();
    const semantics = new Map<string, Context['semantic']>();

    const enter = ({ name, span, type, semantic, interpolation }: Declared, outer: Context): void => {
      if (semantic && !outer.semantic && !semantics.has(outer.key))
        semantics.set(outer.key, splitSemantic(semantic.text));
      visit(type, {
        ...outer,
        name,
        span: outer.semantic ? outer.span : (semantic?.span ?? span),
        semantic: outer.semantic ?? semantics.get(outer.key),
        interpolation: interpolation?.length ? interpolation : outer.interpolation,
      });
    };
    const visit = (type: ShaderType, context: Context): void => {
      const { key, within } = context;
      if (type.kind === 'struct') {
        // Bit-fields that share a word travel as that word.
        const { slots, fields } = slotsOf(type);
        for (const slot of slots.keys()) {
          const field = type.fields[fields.findIndex((each) => each.slot === slot)];
          enter(field, { ...context, key: `${key}.${slot}`, within: (whole) => within(whole).slot(slot) });
        }
      } else if (type.kind === 'array') {
        if (type.length > MAX_ROWS) throw new InputError(`this ${this.side} is too large`, context.span);
        for (const at of upTo(type.length))
          visit(type.element, { ...context, within: (whole) => within(whole).element(i32Constant(at)) });
      } else if (isNumeric(type)) {
        for (const part of vectorsOf(type, within))
          rows.push(this.addRow(part.type, { ...context, within: part.within }, ids));
      }
    };
    enter(declared, { ...declared, semantic: undefined, key: '', within: (whole) => whole });
    return rows;
  }

  private addRow(type: NumericType, context: Context, ids: Map<string, number>): Row {
    const { semantic, name, span, key, within, interpolation } = context;
    if (!semantic) {
      const example = this.side === 'input' ? 'TEXCOORD0' : 'SV_Target or SV_Position';
      throw new InputError(
        `'${name}' is an ${this.side} of the entry point, so it needs a semantic, such as ${example}`,
        span,
      );
    }
    if (++this.rowCount > MAX_ROWS) throw new InputError(`this ${this.side} is too large`, span);
    let id = ids.get(key);
    if (id === undefined) {
      ids.set(key, (id = this.varyings.length));
      const shape = { scalar: scalarKind(type.scalar), rows: 0, columns: componentCount(type) };
      this.varyings.push({
        semantic: semantic.name,
        index: semantic.next,
        indices: [],
        ...shape,
        modifiers: interpolation,
        span,
      });
    }
    this.varyings[id].indices.push(semantic.next++);
    return { id, row: this.varyings[id].rows++, type, span, name, within };
  }
}

function splitSemantic(text: string): NonNullable<Context['semantic']> {
  const name = text.replace(/\d+$/, '');
  return { name, next: Number(text.slice(name.length)) };
}

/** A matrix takes a row for each vector that it is stored as. */
function vectorsOf(type: NumericType, within: Row['within']): Pick<Row, 'type' | 'within'>[] {
  if (type.kind !== 'matrix') return [{ type, within }];
  const { count, length } = storedVectors(type);
  const vector: NumericType = { kind: 'vector', scalar: type.scalar, length };
  return upTo(count).map((at) => {
    const components = upTo(length).map((lane) => (type.isRowMajor ? at * length + lane : lane * count + at));
    return { type: vector, within: (whole) => swizzled(within(whole), vector, components) };
  });
}
