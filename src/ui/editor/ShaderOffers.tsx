import type { ReactNode } from 'react';
import type { ShaderSummary } from '../../protocol/index.ts';
import { asSentence } from '../controls/words.ts';
import { useFlagsError } from '../pipeline/choice.ts';
import { pickIncludes } from '../state/choose-files.ts';
import { createMissingFile } from '../state/files.ts';
import { chooseEntry, useShaderOptionsOpen } from '../state/shader-options.ts';

const MAX_MISSING_FILES = 3;

/** What keeps a shader from compiling and is not mended in its text, with the way out. */
export function ShaderOffers({ shader }: { readonly shader: ShaderSummary }): ReactNode {
  const error = useFlagsError();
  const entryPoints = shader.needsEntry ? shader.entryPoints.filter(({ stage }) => stage) : [];
  return (
    <div className="shader-offers">
      {error && (
        <div className="band" data-tone="problem" role="alert">
          <span>
            <strong>The flags have an error.</strong> {asSentence(error.message)}
          </span>
          <button className="text-button" onClick={() => useShaderOptionsOpen.setState(true)}>
            Edit the flags
          </button>
        </div>
      )}
      {entryPoints.length > 0 && (
        <div className="band" data-tone="info" role="group" aria-label="Entry points">
          <span>Compile</span>
          {entryPoints.map((entry, index) => (
            <button key={index} className="btn outlined" onClick={() => chooseEntry(entry)}>
              {entry.name} <span className="muted">{entry.stage}</span>
            </button>
          ))}
        </div>
      )}
      {shader.missingFiles.slice(0, MAX_MISSING_FILES).map((name) => (
        <div key={name} className="band" data-tone="info" role="group" aria-label={`Missing: ${name}`}>
          <span className="spacer">
            <strong>{name}</strong> is missing.
          </span>
          <button className="text-button" onClick={() => pickIncludes(name)}>
            Add it…
          </button>
          <button className="text-button" onClick={() => createMissingFile(name)}>
            Start it empty
          </button>
        </div>
      ))}
    </div>
  );
}
