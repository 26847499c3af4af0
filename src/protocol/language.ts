import type { Span } from './common.ts';

/** A caret in the editor. Lines and columns count from 1. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** Both parts are plain text. */
export interface Hover {
  readonly span: Span;
  /** Shown as IR, such as `i32 %sum`. */
  readonly code: string;
  readonly meaning: string;
}

export interface TextEdit {
  readonly span: Span;
  readonly text: string;
}

/** Whole lines, both ends included. */
export interface LineRange {
  readonly firstLine: number;
  readonly lastLine: number;
}

export interface OutlineItem extends LineRange {
  readonly name: string;
  readonly kind: 'function' | 'global' | 'type' | 'block';
  readonly nameSpan: Span;
  readonly children: readonly OutlineItem[];
}

export interface Completion {
  /** With its sigil: it replaces the whole word at the caret. */
  readonly text: string;
  readonly kind: 'value' | 'label' | 'function' | 'global' | 'type' | 'opcode';
  readonly detail: string;
}
