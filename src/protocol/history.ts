export interface HistoryRequest {
  readonly function: string;
  /** The instruction or block. */
  readonly id: number;
  /** The steps that changed the function, in order. */
  readonly steps: readonly number[];
}

export interface HistoryEntry {
  readonly step: number;
  readonly event: 'made' | 'changed' | 'moved' | 'removed';
  /** The line as that step left it; for `removed`, as it found it. */
  readonly text: string;
  readonly remarks: readonly string[];
}
