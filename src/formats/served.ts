/** What `reconverge capture --watch` tells the page when it connects, and after each run of the compiler. */
export interface ServedNews {
  readonly name: string;
  /** Changes with the served file. */
  readonly revision: string;
  /** Why the last run failed. */
  readonly problem?: string;
}

/** Where a tab's session storage says which capture it follows. */
export const FOLLOWED_KEY = 'reconverge.followed';
