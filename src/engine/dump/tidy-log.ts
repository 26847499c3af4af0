// Undoes what a terminal, a mail program or a build server did to a log. Unlike a source, a log is never shown as it
// was given, so columns may shift.

import { plainText, replaceLookalikes, TIMESTAMP } from '../paste/characters.ts';

export interface TidyLog {
  readonly text: string;
  /** What was set aside. */
  readonly notes: readonly string[];
}

interface Repair {
  /** `sample` is a line that the compiler wrote, so it shows what was done to them all. */
  readonly apply: (text: string, sample: string) => string | undefined;
  readonly note: string;
}

const BANNER = /\*\*\*\sIR\s(?:Dump|Pass|Deleted)/g;
const LOGGED_PASS = /BISECT:\s|Running\spass|Executing\sPass|Pass\sArguments:/g;
const MARGIN = new RegExp(`^(?:${TIMESTAMP.source}|[>+ \\t]){1,40}`);
const POWERSHELL_RECORD =
  /^\S+ : (.*\n(?:.+\n)??)At .* char:\d+\n(?:\+.*\n)+ +\+ CategoryInfo.*\n(?:.+\n){0,4}? +\+ FullyQualifiedErrorId : NativeCommandError.*\n(?: ?\n)?/m;
const OPENING_CHARACTERS = 4096;

const REPAIRS: readonly Repair[] = [
  {
    apply: withoutPowerShellRecord,
    note: 'set aside PowerShell\'s error record; it also breaks long lines, which cmd /c "… 2> dump.txt" does not',
  },
  { apply: withoutLookalikes, note: 'read no-break spaces and typographic marks as their ASCII forms' },
  { apply: withoutMargin, note: 'set aside the margin before each line' },
  { apply: withoutPadding, note: 'ignored the spaces at the ends of lines' },
  { apply: withoutTabs, note: 'read tabs as the indentation that LLVM prints' },
];

export function mentionsPasses(text: string): boolean {
  return text.search(BANNER) >= 0 || text.search(LOGGED_PASS) >= 0;
}

export function tidyLog(log: string): TidyLog {
  let text = plainText(log);
  const notes: string[] = [];
  for (const { apply, note } of REPAIRS) {
    const repaired = apply(text, sampleLine(text));
    if (repaired === undefined || repaired === text) continue;
    text = repaired;
    notes.push(note);
  }
  return { text, notes };
}

/** The second banner if there is one, since a selection often starts in the middle of the first one's line. */
function sampleLine(text: string): string {
  const [first, second = first] = text.matchAll(text.search(BANNER) >= 0 ? BANNER : LOGGED_PASS);
  if (!second) return '';
  const end = text.indexOf('\n', second.index);
  return text.slice(text.lastIndexOf('\n', second.index) + 1, end < 0 ? undefined : end);
}

/** A log can be huge, so only its opening is searched for a fault that would run through all of it. */
function opening(text: string): string {
  return text.slice(0, OPENING_CHARACTERS);
}

function withoutLookalikes(text: string, sample: string): string | undefined {
  if (!(sample + opening(text)).includes('\u00a0')) return undefined;
  return replaceLookalikes(text.replaceAll('\u00a0', ' '));
}

function withoutMargin(text: string, sample: string): string | undefined {
  const margin = MARGIN.exec(sample)?.[0];
  if (margin === undefined || margin === ' ' || /^(?:define |# Machine code)/m.test(text)) return undefined;
  const pattern = (part: string): string => part.replace(/[+.]/g, '\\$&').replace(/\d/g, '\\d');
  return text.replace(new RegExp(`^${pattern(margin)}|^${pattern(margin.trimEnd())}$`, 'gm'), '');
}

function withoutPadding(text: string, sample: string): string | undefined {
  return /[ \t]$/.test(sample) ? text.replace(/(?<![ \t])[ \t]+$/gm, '') : undefined;
}

function withoutTabs(text: string): string | undefined {
  if (!/^\t%/m.test(opening(text))) return undefined;
  return text.replace(/^([-+ ]?)\t/gm, '$1  ');
}

/** Windows PowerShell takes the first line on standard error for an error, and describes it. */
function withoutPowerShellRecord(text: string): string | undefined {
  const start = opening(text);
  return POWERSHELL_RECORD.test(start) ? start.replace(POWERSHELL_RECORD, '$1') + text.slice(start.length) : undefined;
}
