// Finds the functions, blocks and edges of assembly text. It knows only labels and branches, so nothing else can stop
// it.

import { unquote } from '../../../exec/wave/assembly/expression.ts';
import type { ListedEdge } from '../../../compiler/text/listing.ts';

export interface Statement {
  readonly mnemonic: string;
  readonly operands: string;
}

/** One line of a code section. */
export interface Row {
  readonly label?: string;
  /** Whether the label is one of llc's comments, which marks a block that no branch names. */
  readonly isComment?: boolean;
  readonly statement?: Statement;
}

/** Rows count from the start of the file. */
export interface OutlinedBlock {
  readonly name: string;
  readonly start: number;
  end: number;
}

export interface OutlinedFunction {
  readonly name: string;
  readonly start: number;
  /** Just after its last instruction. */
  end: number;
  /** Where the comments on it end. */
  notesEnd: number;
}

/** What code without a label goes by. */
const UNNAMED = 'code';
const STRING_OR_COMMENT = /"(?:[^"\\]|\\.)*"|(?:;|\/\/).*/g;
/** Compiler Explorer demangles labels, so one that stands alone may hold anything. */
const LABEL = /^\s*("(?:[^"\\]|\\.)*"|[\w.$]+):(?!:)\s*|^([^\s.].*\)(?: const)?):$/;
const OPENS_DATA = /^\.(?:amdgpu_(?:pal_)?metadata|amd_kernel_code_t|amdhsa_kernel|macro)$/;
const CLOSES_DATA = /^\s*\.end(?:_amd\w+|m|macro)\b/;
const BRANCH = /^s_c?branch/;
const LEAVES = /^s_(?:branch|endpgm\w*|set_?pc_.64|rfe_.64)$/;
const LONG_BRANCH = /\(([\w.$]+)-\.?Lpost_getpc/;

export function readRows(lines: readonly string[]): Row[] {
  let [isCode, isInData] = [true, false];
  return lines.map((line): Row => {
    if (isInData) {
      isInData = !CLOSES_DATA.test(line);
      return {};
    }
    const comment = /^\s*; %(bb\.\d+):/.exec(line)?.[1];
    if (comment) return isCode ? { label: comment, isComment: true } : {};
    const text = line.replace(STRING_OR_COMMENT, (found) => (found.startsWith('"') ? found : '')).trimEnd();
    const [labelled = '', plain, demangled] = LABEL.exec(text) ?? [];
    const [, word = '', operands = ''] = /^\s*(\S+)\s*(.*)/.exec(text.slice(labelled.length)) ?? [];
    isInData = OPENS_DATA.test(word);
    if (/^\.(?:text|section|data|rodata|bss)$/.test(word)) isCode = word === '.text' || /^"?\.text/.test(operands);
    if (!isCode) return {};
    const isInstruction = /^[a-z]\w*$/i.test(word) && !operands.startsWith('=');
    const statement = isInstruction ? { mnemonic: word.toLowerCase(), operands } : undefined;
    return { label: labelled ? (demangled ?? unquote(plain)) : undefined, statement };
  });
}

export function targetOf(statement: Statement | undefined): string | undefined {
  if (!statement) return undefined;
  return BRANCH.test(statement.mnemonic) ? unquote(statement.operands) : LONG_BRANCH.exec(statement.operands)?.[1];
}

/** A label starts a function unless it is local or a branch leads to it. */
export function findFunctions(rows: readonly Row[]): OutlinedFunction[] {
  const targets = new Set(rows.map(({ statement }) => targetOf(statement)));
  const functions: OutlinedFunction[] = [];
  let opening: { name: string; start: number } | undefined;
  rows.forEach(({ label, isComment, statement }, row) => {
    const isLocal = label === undefined || isComment || /^\.L|^BB\d|\$local$/.test(label);
    if (!isLocal && (!targets.has(label) || (functions.length === 0 && !opening)))
      opening = { name: label, start: row };
    if (!statement) return;
    if (functions.length === 0) opening ??= { name: UNNAMED, start: Math.max(0, rows.findIndex(isPartOfCode)) };
    if (opening) {
      if (functions.length > 0) functions[functions.length - 1].notesEnd = opening.start;
      functions.push({ ...opening, end: row + 1, notesEnd: rows.length });
      opening = undefined;
    }
    functions[functions.length - 1].end = row + 1;
  });
  return functions;
}

function isPartOfCode({ label, statement }: Row): boolean {
  return label !== undefined || statement !== undefined;
}

/** `rows` are one function's. A branch to a label that it lacks gets no edge. */
export function findBlocks(rows: readonly Row[]): (OutlinedBlock & { successors: ListedEdge[] })[] {
  const targets = new Set(rows.map(({ statement }) => targetOf(statement)));
  const blocks: OutlinedBlock[] = [];
  const blockOf = new Map<string, number>();
  let last: Statement | undefined;
  rows.forEach(({ label, isComment, statement }, row) => {
    const isNamed = label !== undefined && (isComment || targets.has(label) || /^\.?L?BB\d/.test(label));
    const isOver =
      last && (LEAVES.test(last.mnemonic) || (BRANCH.test(last.mnemonic) && statement?.mnemonic !== 's_branch'));
    if (isNamed || (statement && (isOver || blocks.length === 0))) {
      const name = isNamed ? label : blocks.length === 0 ? 'entry' : `block ${blocks.length}`;
      blocks.push({ name, start: row, end: row + 1 });
      if (isNamed) blockOf.set(label, blocks.length - 1);
      last = undefined;
    }
    if (!statement) return;
    blocks[blocks.length - 1].end = row + 1;
    last = statement;
  });
  return blocks.map((block, index) => {
    const statements = rows.slice(block.start, block.end).flatMap(({ statement }) => statement ?? []);
    const successors = statements.flatMap((statement) => {
      const target = blockOf.get(targetOf(statement) ?? '');
      return target === undefined ? [] : { target, label: /^s_cbranch_(\w+)/.exec(statement.mnemonic)?.[1] ?? '' };
    });
    const runsOn = !LEAVES.test(statements.at(-1)?.mnemonic ?? '') && index + 1 < blocks.length;
    if (runsOn) successors.push({ target: index + 1, label: '' });
    // A comment that marks a register as undefined belongs to the block that it follows.
    const end = runsOn ? blocks[index + 1].start : block.end;
    return { ...block, end, successors };
  });
}
