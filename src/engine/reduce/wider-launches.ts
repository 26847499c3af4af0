/** A made-up launch holds small positive numbers, which suit any kernel but leave many paths and bits untried. */
import { Random } from '../../compiler/support/random.ts';
import {
  elementFormat,
  elementSize,
  bitsToElement,
  type Element,
  type ElementType,
} from '../../exec/launch/elements.ts';
import type { BufferArgument, Launch, LaunchArgument, ResourceArgument } from '../../exec/launch/launch.ts';

const MOST_SINGLE_BUFFERS = 8;

/** With all its buffers widened, and then each alone, since one may hold indices. They need not run. */
export function* widerLaunches(launch: Launch): Generator<Launch> {
  const buffers = [...launch.args, ...Object.values(launch.resources)].filter(
    (each): each is BufferArgument => 'buffer' in each,
  );
  const choices = [buffers, ...(buffers.length > 1 ? buffers.slice(0, MOST_SINGLE_BUFFERS).map((one) => [one]) : [])];
  for (const chosen of buffers.length > 0 ? choices : []) {
    const random = new Random(1);
    const widen = <Argument extends LaunchArgument | ResourceArgument>(argument: Argument): Argument => {
      const found = chosen.find((buffer) => buffer === argument);
      return found ? { ...argument, buffer: found.buffer.map(() => anyElement(found.type, random)) } : argument;
    };
    const resources = Object.entries(launch.resources).map(([key, resource]) => [key, widen(resource)] as const);
    yield { ...launch, args: launch.args.map(widen), resources: Object.fromEntries(resources) };
  }
}

function anyElement(type: ElementType, random: Random): Element {
  if (elementFormat(type)) return random.between(-2000, 2000) / 16;
  return bitsToElement(type, random.bits(8 * elementSize(type)));
}
