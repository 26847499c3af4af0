import { useSession } from './session.ts';

/** Gives what a function is called on the page: its name in the source if it is mangled, and otherwise `@name`. */
export function useTitles(): (functionName: string | null) => string {
  const titles = useSession((session) => session.summary?.titles);
  return (name) => titles?.get(name ?? '') ?? `@${name}`;
}
