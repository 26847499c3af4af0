export interface HistoryRequest {
  readonly function: string;
  /** The instruction or block. */
  readonly id: number;
  /** The steps that changed the function, in order. */
  readonly steps: readonly number[];
}

export interface HistoryEntry {
  readonly step: number;
  /** `lowered` is the end of an IR instruction that went on as machine code. */
  readonly event: 'made' | 'changed' | 'moved' | 'removed' | 'lowered';
  /** The line as that step left it; if it left none, as it found it. */
  readonly text: string;
  readonly remarks: readonly string[];
}
