/** Ties the source to the values of every step, in both directions. */
import type { Origin } from '../../compiler/ir/origin.ts';
import type { Position, SelectionDescription, SelectionRequest, SourceValue } from '../../protocol/index.ts';
import type { Steps } from '../steps.ts';
import { lineageOf, type Birth } from './lineage.ts';

/** The last value that starts at or before the caret on its line, or else the first there. */
export function valueAt(steps: Steps | undefined, { file, line, column }: Position): SourceValue {
  const births = birthsOf(steps);
  const inputs = births.filter(
    ({ step, origin }) => step === steps?.sourceStep && origin.span && origin.span.file === file,
  );
  const lineOf = (birth: Birth): number => birth.origin.span?.line ?? 0;
  const columnOf = (birth: Birth): number => birth.origin.span?.column ?? 0;
  const onLine = inputs.filter((birth) => lineOf(birth) === line).sort((a, b) => columnOf(a) - columnOf(b));
  const embedded = onLine.length > 0 ? undefined : inputs.find(({ origin }) => embeddedLineOf(origin)?.line === line);
  const found = embedded ?? onLine.findLast((birth) => columnOf(birth) <= Math.max(column, columnOf(onLine[0])));
  const above = new Set(inputs.filter((birth) => lineOf(birth) < line).map((birth) => birth.function));
  const around = found ?? inputs.find((birth) => lineOf(birth) > line && above.has(birth.function));
  if (!steps || !around) return {};

  const own = new Set(inputs.filter((birth) => birth.function === around.function).map(({ id }) => id));
  const isLastingCopy = (birth: Birth): boolean => own.has(birth.root ?? 0) && steps.survives(birth.function);
  const inlinedInto = steps.survives(around.function) ? undefined : births.find(isLastingCopy)?.function;
  return { function: around.function, id: found?.id, inlinedInto, ...(embedded && { isEmbedded: true }) };
}

function embeddedLineOf({ inlinedAt }: Origin): Origin['span'] {
  return inlinedAt?.at(0)?.isEmbedded ? inlinedAt[0] : undefined;
}

export function describeSelection(
  steps: Steps | undefined,
  { id, wholeLine, isEmbedded }: SelectionRequest,
): SelectionDescription {
  const selected = lineageOf(steps)?.births.get(id);
  const span = selected && isEmbedded ? embeddedLineOf(selected.origin) : selected?.origin.span;
  if (!selected || !span) return { related: [], inlinedAt: [] };
  const isOnLine = (other: Origin['span']): boolean => other?.line === span.line && other.file === span.file;
  const isRelated = ({ root, origin }: Birth): boolean =>
    wholeLine ? isOnLine(origin.span) || (origin.inlinedAt ?? []).some(isOnLine) : root === selected.root;
  return {
    span,
    inlinedAt: isEmbedded ? [] : (selected.origin.inlinedAt ?? []),
    related: birthsOf(steps)
      .filter(isRelated)
      .map((birth) => birth.id),
  };
}

function birthsOf(steps: Steps | undefined): Birth[] {
  return [...(lineageOf(steps)?.births.values() ?? [])];
}
