/** Quotes a shader's source where the views speak of it. */
import { baseName, mainPathOf, textAt } from './files.ts';
import { useSession } from './session.ts';
import { useWorkspace } from './workspace.ts';

export function describeLine(line: number, file: string | undefined): string {
  return file === undefined ? `line ${line}` : `${baseName(file)}:${line}`;
}

/** The line as it was when the steps on show were compiled. Undefined unless the source is a shader's. */
export function useShaderLine(line: number | undefined, file: string | undefined): string | undefined {
  const isCurrent = useSession(({ summary, stale, compiling }) => Boolean(summary?.shader) && !stale && !compiling);
  const measured = useSession((session) => session.measuredLines?.workspace);
  const text = useWorkspace((workspace) => {
    const compiled = isCurrent ? workspace : measured;
    return compiled && textAt(compiled, file ?? mainPathOf(compiled));
  });
  return line === undefined ? undefined : text?.split(/\r\n?|\n/, line).at(line - 1);
}
