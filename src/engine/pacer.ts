const SLICE_MILLISECONDS = 10;

/** Lets long work give way to the event loop, so that the worker hears of newer requests and answers its watchdog. */
export class Pacer {
  private sliceStart = performance.now();

  get isDue(): boolean {
    return performance.now() - this.sliceStart >= SLICE_MILLISECONDS;
  }

  /** A message takes a turn of the event loop without the 4 ms that browsers add to nested timers. */
  async pause(): Promise<void> {
    const { port1, port2 } = new MessageChannel();
    await new Promise((resolve) => {
      port1.addEventListener('message', resolve);
      port1.start();
      port2.postMessage(undefined);
    });
    port1.close();
    this.sliceStart = performance.now();
  }
}
