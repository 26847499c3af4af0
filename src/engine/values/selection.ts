/** Ties the source to the values of every step, in both directions. */
import type { Position, SelectionDescription, SelectionRequest, SourceValue } from '../../protocol/index.ts';
import type { Steps } from '../steps.ts';
import { lineageOf, type Birth } from './lineage.ts';

/** The last value that starts at or before the caret on its line, or else the first there. */
export function valueAt(steps: Steps | undefined, { file, line, column }: Position): SourceValue {
  const inputs = birthsOf(steps).filter(({ step, origin }) => step === 0 && origin.span && origin.span.file === file);
  const lineOf = (birth: Birth): number => birth.origin.span?.line ?? 0;
  const columnOf = (birth: Birth): number => birth.origin.span?.column ?? 0;
  const onLine = inputs.filter((birth) => lineOf(birth) === line).sort((a, b) => columnOf(a) - columnOf(b));
  const found = onLine.findLast((birth) => columnOf(birth) <= column) ?? onLine.at(0);
  if (found) return { function: found.function, id: found.id };

  const above = new Set(inputs.filter((birth) => lineOf(birth) < line).map((birth) => birth.function));
  return { function: inputs.find((birth) => lineOf(birth) > line && above.has(birth.function))?.function };
}

export function describeSelection(steps: Steps | undefined, { id, wholeLine }: SelectionRequest): SelectionDescription {
  const selected = lineageOf(steps)?.births.get(id);
  const sourceLine = selected?.origin.span?.line;
  if (!selected || sourceLine === undefined) return { related: [] };
  const isRelated = ({ root, origin }: Birth): boolean =>
    wholeLine ? origin.span?.line === sourceLine : root === selected.root;
  return {
    sourceLine,
    related: birthsOf(steps)
      .filter(isRelated)
      .map((birth) => birth.id),
  };
}

function birthsOf(steps: Steps | undefined): Birth[] {
  return [...(lineageOf(steps)?.births.values() ?? [])];
}
