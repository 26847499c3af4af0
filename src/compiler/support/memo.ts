/** An object with room for what others work out about it. */
interface MemoOwner {
  readonly memos: unknown[];
}

let memoCount = 0;

/**
 * In place of a `WeakMap` whose values lead back to their keys. V8's minor collections cannot free such an entry, so a
 * finished compile would last until a major one. A memo is stored in its owner, and is freed with it.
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
