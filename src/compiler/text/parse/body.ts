// A function's blocks. An error costs only its own line: reading goes on at the next instruction.

import type { Block } from '../../ir/block.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Attachment, DebugRecord } from '../../ir/metadata.ts';
import { sourceOrigin } from '../../ir/origin.ts';
import { VOID } from '../../ir/types.ts';
import type { Span } from '../../support/diagnostics.ts';
import { atInstruction, failAtInstruction, parseInstruction } from './instructions.ts';
import type { LocalScope } from './local-scope.ts';
import { parseAttachment, parseDebugRecord } from './metadata.ts';
import { spellKey, type Key } from './reader.ts';
import type { ParseState } from './state.ts';
import { parseUseListOrder } from './use-lists.ts';

/** Strings and comments are matched only to be passed over. */
const LANDMARKS = /[{}]|"[^"]*"|;[^\n]*|\/\*[^]*?(?:\*\/|$)|\n(?=(?:define|declare|attributes) |![\w.]+ =|\}[ \t]*\n)/g;

/**
 * Moves from just inside a body's `{` to after its `}`, and gives the offset of that brace. If the braces do not
 * balance, the body ends where the layout says it does.
 */
export function skipBody(input: ParseState): number {
  const { source } = input;
  let end = source.length;
  let depth = 1;
  LANDMARKS.lastIndex = input.start;
  for (let match; depth > 0 && (match = LANDMARKS.exec(source));) {
    if (match[0] === '{') depth++;
    else if (match[0] === '}') depth--;
    else if (match[0] === '\n') depth = 0;
    if (depth === 0) end = match.index;
  }
  input.skipTo(end);
  end = input.start;
  input.accept('}');
  return end;
}

/** Reads from just inside the `{` up to `end`. */
export function parseBody(input: ParseState, scope: LocalScope, end: number): void {
  input.locals = scope;
  new BodyParser(input, scope, end).parse();
  input.locals = undefined;
}

class BodyParser {
  private readonly input: ParseState;
  private readonly scope: LocalScope;
  private readonly end: number;
  /** The block that still lacks its terminator. */
  private open: Block | undefined = undefined;
  private openLabel: Key | undefined = undefined;
  /** Whether the last line had an error, and so may have been meant as the terminator. */
  private lastLineFailed = false;
  private records: DebugRecord[] = [];

  constructor(input: ParseState, scope: LocalScope, end: number) {
    this.input = input;
    this.scope = scope;
    this.end = end;
  }

  parse(): void {
    const { input } = this;
    const { fn } = this.scope;
    while (input.start < this.end && !input.hasGivenUp) this.parseLine();
    if (!input.at('}')) input.report("this function's body has no closing '}'", fn.origin.span);
    else if (fn.isDeclaration) input.report("a body needs at least one block; 'declare' has none", fn.origin.span);
    else this.closeBlock();
  }

  private parseLine(): void {
    const { input } = this;
    const start = input.mark();
    input.statementStart = input.start;
    try {
      this.parseStatement();
      this.lastLineFailed = false;
    } catch (error) {
      input.recover(error);
      input.rewind(start);
      this.lastLineFailed = true;
      if (input.atLocal) this.scope.markBroken(input.key);
      do input.next();
      while (input.start < this.end && !this.atStatement());
    }
  }

  private atStatement(): boolean {
    const { input } = this;
    if (!input.startsLine) return false;
    if (input.atLocal) return input.lookAhead(() => input.at('='));
    return atInstruction(input) || input.at('label') || input.at('label-number') || input.at('record');
  }

  private parseStatement(): void {
    const { input } = this;
    if (input.at('label') || input.at('label-number')) {
      this.closeBlock();
      this.openBlock(input.key, input.span());
      input.next();
    } else if (input.at('record')) {
      this.records.push(parseDebugRecord(input));
    } else if (input.acceptWord('uselistorder')) {
      parseUseListOrder(input);
    } else {
      if (!this.open && !input.atLocal && !atInstruction(input)) failAtInstruction(input);
      this.parseInstructionInto(this.open ?? this.openUnlabelledBlock());
    }
  }

  private openBlock(written: Key | undefined, span: Span): Block {
    const { scope } = this;
    const key = scope.claim(written, span);
    const block = scope.blockFor(key);
    block.origin = sourceOrigin(span);
    scope.define(key, block);
    scope.fn.insertBlock(block);
    this.openLabel = written;
    return (this.open = block);
  }

  /** After a failed line the number that this block would take is unknown, so the last block goes on instead. */
  private openUnlabelledBlock(): Block {
    const { input } = this;
    const { last } = this.scope.fn.blocks;
    if (last && this.lastLineFailed) return last;
    const comment = input.labelComment;
    const lastLine = last?.instructions.last?.origin.span?.line ?? Infinity;
    const followsComment = comment && lastLine < comment.span.line && comment.span.line < input.line;
    const block = this.openBlock(undefined, followsComment ? comment.span : input.span());
    if (followsComment) this.openLabel = comment.number;
    return block;
  }

  private closeBlock(): void {
    const { open, openLabel } = this;
    this.open = undefined;
    if (!open || this.lastLineFailed) return;
    if (openLabel === undefined && open.previous) {
      const before = open.previous.instructions.last?.opcode ?? 'terminator';
      this.input.report(
        `the '${before}' above ends its block, so this starts a new one, which has no terminator`,
        open.origin.span,
      );
    } else {
      const block = openLabel === undefined ? 'the entry block' : `block '${spellKey('%', openLabel)}'`;
      const message = `${block} has no terminator; end it with br, ret, switch or unreachable`;
      this.input.report(message, (open.instructions.last ?? open).origin.span);
    }
  }

  private parseInstructionInto(block: Block): void {
    const { input, scope } = this;
    const { line, column } = input;
    const written = input.atLocal ? input.key : undefined;
    if (written !== undefined) {
      input.next();
      input.expect('=');
    }
    const inst = parseInstruction(input);
    if (input.at(',') || input.at('metadata-name')) inst.attachments = this.parseAttachments();
    const span = input.spanFrom(line, column);
    inst.origin = sourceOrigin(span);
    if (inst.type !== VOID) scope.define(scope.claim(written, span), inst);
    else if (written !== undefined) input.fail(`this '${inst.opcode}' gives no value, so it cannot have a name`, span);
    this.append(block, inst);
  }

  private append(block: Block, inst: Instruction): void {
    if (this.records.length > 0) {
      inst.debugRecords = this.records;
      this.records = [];
    }
    block.insert(inst);
    if (inst.isTerminator) this.open = undefined;
  }

  /** The comma before the first may have been taken by a list of operands. Of two with one name, the later wins. */
  private parseAttachments(): Attachment[] {
    const { input } = this;
    const attachments: Attachment[] = [];
    while (input.start < this.end && (input.accept(',') || input.at('metadata-name'))) {
      const attachment = parseAttachment(input);
      const earlier = attachments.findIndex(({ name }) => name === attachment.name);
      attachments[earlier < 0 ? attachments.length : earlier] = attachment;
    }
    return attachments;
  }
}
