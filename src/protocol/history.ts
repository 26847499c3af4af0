export interface HistoryRequest {
  readonly function: string;
  /** The instruction or block. */
  readonly id: number;
  /** The steps that changed the function, in order. */
  readonly steps: readonly number[];
}

export interface HistoryEntry {
  readonly step: number;
  /**
   * `lowered` is the end of an IR instruction that went on as machine code. `became` is what the last step has for it.
   */
  readonly event: 'made' | 'changed' | 'moved' | 'removed' | 'lowered' | 'became';
  /** Its line as that step left it, or the lines that it became. */
  readonly lines: readonly string[];
  readonly remarks: readonly string[];
}
