import type { Diagnostic } from '../../compiler/support/diagnostics.ts';
import { blankInvisibles, replaceLookalikes } from './characters.ts';
import { trimProse, unfence, unpatch, unquote, unstamp, unwrapHeader, unwrapMachineIr } from './wrappers.ts';

export interface TidyText {
  /** The IR alone, with every token at the line and column where the user's text has it. */
  readonly text: string;
  /** What was set aside. */
  readonly notes: readonly Diagnostic[];
}

interface Step {
  readonly apply: (text: string) => string | undefined;
  readonly note: string;
}

/** In the order that wrappers nest, from the outside in. */
const STEPS: readonly Step[] = [
  { apply: blankInvisibles, note: 'ignored colour codes and invisible characters' },
  { apply: replaceLookalikes, note: 'read no-break spaces and typographic marks as their ASCII forms' },
  { apply: unstamp, note: 'set aside the time before each line' },
  { apply: unquote, note: "read the lines quoted with '>' and set the rest aside" },
  { apply: unpatch, note: "read the patch's added and unchanged lines and set the rest aside" },
  { apply: unfence, note: 'read the first Markdown code block that holds IR and set the rest aside' },
  { apply: unwrapHeader, note: "read the disassembly in this C header's '#if 0' and set the byte array aside" },
  { apply: unwrapMachineIr, note: 'read the IR at the top of this .mir file and set its machine code aside' },
];

const PROSE: Step = { apply: trimProse, note: 'set aside the lines of text around the IR' };

function firstChangedLine(before: string, after: string): number {
  let line = 1;
  for (let at = 0; at < before.length && before[at] === after[at]; at++) {
    if (before[at] === '\n') line++;
  }
  return line;
}

function applyStep(tidy: TidyText, step: Step): TidyText {
  const text = step.apply(tidy.text);
  if (text === undefined || text === tidy.text) return tidy;
  const span = { line: firstChangedLine(tidy.text, text), column: 1 };
  return { text, notes: [...tidy.notes, { severity: 'note', message: step.note, span }] };
}

/** Sets aside what a paste gathered on its way here. Clean IR comes back as it is. */
export function withoutWrappers(paste: TidyText): TidyText {
  return STEPS.reduce(applyStep, paste);
}

/** Prose has no mark that gives it away, so this is only for text that has already failed to parse. */
export function withoutProse(paste: TidyText): TidyText {
  return applyStep(paste, PROSE);
}
