/** What documents need of the tab that they are open in. The model test gives each of its tabs one of these. */

export interface Browser {
  /** Reading either storage throws where the user has switched it off. */
  readonly localStorage: Storage;
  readonly sessionStorage: Storage;
  readonly history: Pick<History, 'state' | 'pushState' | 'replaceState'>;
  readonly location: Pick<Location, 'pathname' | 'search' | 'hash'>;
  /** Only a secure origin has locks. */
  readonly navigator: { readonly locks?: Locks };
}

export interface Locks {
  request(name: string, options: { mode: 'shared' }, hold: () => Promise<void>): Promise<unknown>;
  query(): Promise<LockManagerSnapshot>;
}
