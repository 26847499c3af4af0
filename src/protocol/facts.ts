/** What analyses know about one IR instruction, or about a block's branch. */
export interface Facts {
  /** Sentences that lead from it to a source of divergence, or that say it is uniform. */
  readonly divergence: readonly string[];
  /** The line of the shader that it comes from, where debug info embeds the shader's source. */
  readonly shaderLine?: { readonly file: string; readonly line: number; readonly text: string };
}

export interface Liveness {
  /** By block id, the names of the values that are live on entry to it. */
  readonly liveIn: ReadonlyMap<number, readonly string[]>;
}
