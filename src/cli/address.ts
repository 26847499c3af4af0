/** Only loopback: the server may hold a file of the user's. */
export const HOST = '127.0.0.1';

/** Documents are stored by origin, so the port stays the same from run to run. */
export const DEFAULT_PORT = 4780;

export function pageUrl(port: number): string {
  return `http://${HOST}:${port}/`;
}
