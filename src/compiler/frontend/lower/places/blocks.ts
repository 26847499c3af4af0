// Places in GLSL's uniform and storage blocks, which lie where a layout says.

import type { Value } from '../../../ir/value.ts';
import { defined } from '../../../support/assert.ts';
import {
  componentCount,
  scalarType,
  storedBytes,
  type BlockLayout,
  type MatrixType,
  type ShaderType,
} from '../../tree/types.ts';
import {
  constantOffset,
  scaled,
  sum,
  variableOffset,
  type Offset,
} from '../../../targets/dxil/lower/memory/offsets.ts';
import { convert } from '../arithmetic.ts';
import type { Emitter } from '../emitter.ts';
import { irScalar, lanesOf, storedScalar } from '../ir-types.ts';
import { allLanes, inLaneOrder, laneOfComponent, pickLanes, upTo, vectorOf } from '../lanes.ts';
import { loadFromBlock, storeToBlock } from '../vulkan/blocks.ts';
import { numeric } from './parts.ts';
import { Place, slotType, type Cell } from './place.ts';

interface Address {
  readonly handle: Value;
  readonly offset: Offset;
}

/** Neighbouring scalars that one access moves, by their components in the whole. */
interface Run {
  readonly at: Address;
  readonly components: readonly number[];
}

export class BlockPlace extends Place {
  readonly at: Address;
  private readonly layout: BlockLayout;

  constructor(out: Emitter, type: ShaderType, layout: BlockLayout, handle: Value, offset = constantOffset(0)) {
    super(out, type);
    this.layout = layout;
    this.at = { handle, offset };
  }

  load(): Value {
    const { out } = this;
    const type = numeric(this.type);
    const scalar = storedScalar(type.scalar);
    const runs = this.runs();
    const loaded = runs.map(({ at, components }) =>
      loadFromBlock(out, at, lanesOf(irScalar(scalar), components.length)),
    );
    if (runs.length === 1) return convert(out, loaded[0], scalar, type.scalar);
    const order = runs.flatMap(({ components }) => components);
    const scalars = loaded.flatMap((vector) => allLanes(out, vector));
    return vectorOf(
      out,
      inLaneOrder(
        type,
        upTo(order.length).map((component) => scalars[order.indexOf(component)]),
      ),
    );
  }

  override store(value: Value): void {
    const { out } = this;
    const type = numeric(this.type);
    const stored = convert(out, value, type.scalar, storedScalar(type.scalar));
    for (const { at, components } of this.runs())
      storeToBlock(
        out,
        at,
        pickLanes(
          out,
          stored,
          components.map((component) => laneOfComponent(type, component)),
        ),
      );
  }

  override slot(index: number): Place {
    const { offset, layout } = this.layout.members[index];
    return this.part(slotType(this.type, index), layout, constantOffset(offset));
  }

  override element(index: Value): Place {
    const { element, stride } = this.layout;
    return this.part(
      slotType(this.type, 0),
      defined(element, "an element's layout"),
      scaled(variableOffset(index), stride),
    );
  }

  override get isCheapToIndex(): boolean {
    return true;
  }

  override cell({ row, column }: Cell): Place {
    const { layout } = this;
    const { scalar, kind } = numeric(this.type);
    const [vector, lane] = kind !== 'matrix' || layout.isByRows ? [row, column] : [column, row];
    const offset = sum(
      scaled(variableOffset(vector), layout.stride),
      scaled(variableOffset(lane), storedBytes(scalar)),
    );
    return this.part(scalarType(scalar), layout, offset);
  }

  private part(type: ShaderType, layout: BlockLayout, offset: Offset): Place {
    return new BlockPlace(this.out, type, layout, this.at.handle, sum(this.at.offset, offset));
  }

  private runs(): Run[] {
    const type = numeric(this.type);
    return type.kind === 'matrix' ? this.vectorsOf(type) : [{ at: this.at, components: upTo(componentCount(type)) }];
  }

  private vectorsOf({ rows, columns }: MatrixType): Run[] {
    const { at, layout } = this;
    return upTo(layout.isByRows ? rows : columns).map((vector) => ({
      at: { ...at, offset: sum(at.offset, constantOffset(vector * layout.stride)) },
      components: layout.isByRows
        ? upTo(columns).map((lane) => vector * columns + lane)
        : upTo(rows).map((lane) => lane * columns + vector),
    }));
  }
}
