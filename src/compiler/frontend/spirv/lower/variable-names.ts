// Tells the IR which variable a slot holds, so that the stepper can name values.

import type { DataLayout } from '../../../ir/data-layout.ts';
import { setHome, type Path, type SourceVariable } from '../../../ir/source-variables.ts';
import { scalarOf } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { SpirvModule } from '../module.ts';
import type { Site } from './site.ts';
import type { SpirvType } from './types.ts';

/** What glslang calls the copies that it makes. */
const TEMPORARIES = ['param', 'indexable'];

export function nameVariable({ inst, program }: Site, pointer: Value, type: SpirvType): void {
  const { source, module } = program;
  const name = source.nameOf(inst.id);
  if (!name || TEMPORARIES.includes(name)) return;
  const slotId = pointer.kind === 'instruction' ? pointer.id : undefined;
  const scalarAt: SourceVariable['scalarAt'] = (offset) => scalarIn(source, module.layout, type, offset, []);
  setHome(pointer, { variable: { name, span: inst.span, slotId, scalarAt }, offset: 0, depth: 0 });
}

function scalarIn(
  source: SpirvModule,
  layout: DataLayout,
  type: SpirvType,
  offset: number,
  path: Path,
): ReturnType<SourceVariable['scalarAt']> {
  if (type.kind === 'number') {
    const bytes = layout.storeSize(scalarOf(type.ir));
    const lane = offset / bytes;
    if (!Number.isInteger(lane) || lane >= type.length) return undefined;
    return { path: type.length === 1 ? path : [...path, `.${'xyzw'[lane]}`], bytes };
  }
  if (type.kind === 'struct' && type.ir?.kind === 'struct') {
    const { offsets } = layout.structLayout(type.ir);
    const index = offsets.findLastIndex((start) => start <= offset);
    const step = `.${source.nameOf(type.id, index) || index}`;
    return index < 0
      ? undefined
      : scalarIn(source, layout, type.members[index], offset - offsets[index], [...path, step]);
  }
  if ((type.kind !== 'array' && type.kind !== 'matrix') || !type.element.ir) return undefined;
  const stride = layout.allocSize(type.element.ir);
  const index = Math.floor(offset / stride);
  return index < type.length
    ? scalarIn(source, layout, type.element, offset % stride, [...path, `[${index}]`])
    : undefined;
}
