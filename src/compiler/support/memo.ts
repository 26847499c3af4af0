/** An object with room for what others work out about it. */
export interface MemoOwner {
  readonly memos: unknown[];
}

let memoCount = 0;

/**
 * In place of a `WeakMap` whose values lead back to their keys. An engine's young collections keep such entries, so every
 * finished compile would be copied and grow old before it was freed. A memo is kept in its owner, and dies with it.
 */
export class Memo<Owner extends MemoOwner, T> {
  private readonly index = memoCount++;

  get({ memos }: Owner): T | undefined {
    return this.index < memos.length ? (memos[this.index] as T | undefined) : undefined;
  }

  set({ memos }: Owner, value: T | undefined): void {
    while (memos.length < this.index) memos.push(undefined);
    memos[this.index] = value;
  }
}
