/**
 * Lets "Step through" watch an algorithm work. The algorithm calls `probe.report?.({ … })` after each thing that it
 * does. While no one watches, that is one test, and the event is never made.
 *
 * An event may hold the algorithm's live state, so a watcher reads it at once and changes nothing.
 */
export class Probe<Event> {
  report: ((event: Event) => void) | undefined = undefined;

  /** Tells `watcher` of the events that happen during `work`, which must be synchronous. */
  watch<Result>(watcher: (event: Event) => void, work: () => Result): Result {
    const outer = this.report;
    this.report = watcher;
    try {
      return work();
    } finally {
      this.report = outer;
    }
  }
}
