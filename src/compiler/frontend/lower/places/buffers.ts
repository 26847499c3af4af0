// Places in raw and structured buffers, which are read and written up to four scalars at a time.

import { i32Constant, poisonConstant } from '../../../ir/constants.ts';
import { I1, I32, structType, VOID, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { assert } from '../../../support/assert.ts';
import { storedVectors, strideOf, structLayout } from '../../tree/layout.ts';
import { componentCount, isNumeric, scalarType, storedBytes, type ShaderType } from '../../tree/types.ts';
import { convert } from '../arithmetic.ts';
import type { Emitter } from '../emitter.ts';
import { irScalar, lanesOf, storedScalar } from '../ir-types.ts';
import { allLanes, pickLanes, transposed, upTo, vectorOf } from '../lanes.ts';
import { numeric } from './parts.ts';
import { Place, slotType, type Cell } from './place.ts';

const MOST_AT_ONCE = 4;

/** Calls an intrinsic that gives a value and whether it was fully mapped, which goes to `status`. */
export function loadWithStatus(out: Emitter, name: string, type: Type, args: readonly Value[], status?: Place): Value {
  const overloads = [type, ...args.map((arg) => arg.type).filter(({ kind }) => kind === 'target')];
  const loaded = out.call(`dx.resource.${name}`, structType([type, I1]), args, overloads);
  const isMapped = status && out.builder.extractValue(loaded, [1]);
  if (isMapped) status.store(convert(out, isMapped, 'bool', numeric(status.type).scalar));
  return out.builder.extractValue(loaded, [0]);
}

export interface BufferAddress {
  readonly handle: Value;
  /** Of the element. Undefined in a raw buffer. */
  readonly index: Value | undefined;
  /** In bytes. */
  readonly offset: Value;
  readonly status?: Place;
}

export class BufferPlace extends Place {
  readonly at: BufferAddress;

  constructor(out: Emitter, type: ShaderType, at: BufferAddress) {
    super(out, type);
    this.at = at;
  }

  load(): Value {
    const { out, at } = this;
    if (!isNumeric(this.type)) out.refuse('a buffer cannot hold a resource');
    const type = numeric(this.type);
    const scalar = storedScalar(type.scalar);
    const parts = this.runs().map((run) =>
      loadWithStatus(out, 'load.rawbuffer', lanesOf(irScalar(scalar), run.length), this.operands(run[0]), at.status),
    );
    const stored =
      parts.length === 1
        ? parts[0]
        : vectorOf(
            out,
            parts.flatMap((part) => allLanes(out, part)),
          );
    const isByRows = type.kind === 'matrix' && type.isRowMajor;
    return convert(out, isByRows ? transposed(out, stored, type.columns, type.rows) : stored, scalar, type.scalar);
  }

  override store(value: Value): void {
    const { out } = this;
    const type = numeric(this.type);
    const wide = convert(out, value, type.scalar, storedScalar(type.scalar));
    const stored = type.kind === 'matrix' && type.isRowMajor ? transposed(out, wide, type.rows, type.columns) : wide;
    for (const run of this.runs()) {
      const part = pickLanes(out, stored, run);
      out.call('dx.resource.store.rawbuffer', VOID, [...this.operands(run[0]), part], [this.at.handle.type, part.type]);
    }
  }

  override slot(index: number): Place {
    assert(this.type.kind === 'struct', 'only a struct has slots');
    return this.part(slotType(this.type, index), i32Constant(structLayout(this.type, 'packed').offsets[index]));
  }

  override element(index: Value): Place {
    const element = slotType(this.type, 0);
    return this.part(element, this.out.binary('mul', index, strideOf(element, 'packed')));
  }

  override get isCheapToIndex(): boolean {
    return true;
  }

  override cell({ row, column }: Cell): Place {
    const { out } = this;
    const type = numeric(this.type);
    let position = column;
    if (type.kind === 'matrix') {
      const [vector, lane] = type.isRowMajor ? [row, column] : [column, row];
      position = out.binary('add', out.binary('mul', vector, storedVectors(type).length), lane);
    }
    return this.part(scalarType(type.scalar), out.binary('mul', position, storedBytes(type.scalar)));
  }

  private part(type: ShaderType, bytes: Value): Place {
    return new BufferPlace(this.out, type, { ...this.at, offset: this.offsetBy(bytes) });
  }

  private offsetBy(bytes: Value): Value {
    const { offset } = this.at;
    if (bytes === i32Constant(0)) return offset;
    return offset === i32Constant(0) ? bytes : this.out.binary('add', offset, bytes, 'offset');
  }

  /** The positions of the scalars that each access moves. */
  private runs(): number[][] {
    const all = upTo(componentCount(numeric(this.type)));
    return upTo(Math.ceil(all.length / MOST_AT_ONCE)).map((run) =>
      all.slice(MOST_AT_ONCE * run, MOST_AT_ONCE * (run + 1)),
    );
  }

  private operands(firstScalar: number): Value[] {
    const { handle, index } = this.at;
    const offset = this.offsetBy(i32Constant(firstScalar * storedBytes(numeric(this.type).scalar)));
    return index ? [handle, index, offset] : [handle, offset, poisonConstant(I32)];
  }
}
