/**
 * Where each line of `before` stands in `after`, counting from 1. A line from the first change to the last has no
 * answer, since what was said of it may no longer hold.
 */
export function movedLines(before: string, after: string): (line: number) => number | undefined {
  if (before === after) return (line) => line;
  const [old, now] = [before, after].map((text) => text.split(/\r\n?|\n/));
  const common = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < common && old[head] === now[head]) head++;
  while (head + tail < common && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  return (line) => {
    if (line <= head) return line;
    return line > old.length - tail ? line + now.length - old.length : undefined;
  };
}
