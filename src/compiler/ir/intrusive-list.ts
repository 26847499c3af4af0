export interface Linked<T> {
  previous: T | undefined;
  next: T | undefined;
  /** Undefined while the node is in no list. */
  readonly parent: object | undefined;
}

/** The links of a block's instructions or a function's blocks. Change it through its owner, which tracks versions. */
export class IntrusiveList<T extends Linked<T>> implements Iterable<T> {
  first: T | undefined = undefined;
  last: T | undefined = undefined;
  size = 0;

  /** Links `node` in front of `before`, or at the end. */
  link(node: T, before: T | undefined): void {
    const previous = before ? before.previous : this.last;
    node.previous = previous;
    node.next = before;
    if (previous) previous.next = node;
    else this.first = node;
    if (before) before.previous = node;
    else this.last = node;
    this.size++;
  }

  /** The node keeps its own links, so that a walk which holds it can carry on. */
  unlink(node: T): void {
    if (node.previous) node.previous.next = node.next;
    else this.first = node.next;
    if (node.next) node.next.previous = node.previous;
    else this.last = node.previous;
    this.size--;
  }

  /** Survives erasing any node and moving the current one. Nodes put right after the current one are not visited. */
  [Symbol.iterator](): Iterator<T, undefined> {
    return new Walk(this.first);
  }
}

class Walk<T extends Linked<T>> implements Iterator<T, undefined> {
  private upcoming: T | undefined;
  private readonly owner: object | undefined;

  constructor(first: T | undefined) {
    this.upcoming = first;
    this.owner = first?.parent;
  }

  next(): IteratorResult<T, undefined> {
    let node = this.upcoming;
    while (node && !node.parent) node = node.next;
    if (!node || node.parent !== this.owner) return { done: true, value: undefined };
    this.upcoming = node.next;
    return { done: false, value: node };
  }
}
