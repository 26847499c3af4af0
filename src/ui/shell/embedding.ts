/** With `?embed` in its address, the page drops its header, to sit in a frame on a course page. */
export const IS_EMBEDDED = new URLSearchParams(location.search).has('embed');

export function fullPageAddress(): string {
  return location.pathname + location.hash;
}
