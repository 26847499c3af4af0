import './picture.css';
import { Pin, SlidersHorizontal } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { isUnavailable, type PictureFrame, type Probe } from '../../../protocol/index.ts';
import { IconButton } from '../../controls/IconButton.tsx';
import { Placeholder } from '../../controls/Placeholder.tsx';
import { useSize } from '../../controls/useSize.ts';
import { replaceLaunch } from '../../state/launch.ts';
import { usePictureKind } from '../../state/picture.ts';
import { useSession } from '../../state/session.ts';
import { useStepBudget } from '../../state/step-budget.ts';
import type { Focus } from '../../state/steps.ts';
import { useQuery } from '../../state/useQuery.ts';
import { updateWorkspace, useWorkspace } from '../../state/workspace.ts';
import { Answered } from '../Answered.tsx';
import { FaultReport } from '../run/FaultReport.tsx';
import { Drawing } from './Drawing.tsx';
import { InputsPanel } from './InputsPanel.tsx';
import { pinPicture } from './pin.ts';
import { Strays } from './Strays.tsx';
import { usePicture } from './usePicture.ts';
import { VertexTable } from './VertexTable.tsx';

/** The width from which the inputs fit beside the picture. */
const ROOMY_WIDTH = 560;

export default function PictureView({ focus }: { readonly focus: Focus }): ReactNode {
  const kind = usePictureKind();
  const openings = useSession((session) => session.openings);
  if (kind) return <Picture key={openings} focus={focus} isTable={kind === 'vertices'} />;
  return (
    <Placeholder text="There is nothing to draw. A pixel shader has a picture, and so has a compute shader that writes a texture." />
  );
}

function Picture({ focus, isTable }: { readonly focus: Focus; readonly isTable: boolean }): ReactNode {
  const launch = useWorkspace((workspace) => workspace.launch);
  const size = useWorkspace((workspace) => workspace.pictureSize);
  const { answer } = useQuery('shaderInputs', { function: focus.functionName, launch, size });
  const inputs = answer && !isUnavailable(answer) ? answer : undefined;
  const hasInputs = inputs !== undefined && inputs.constants.length + inputs.textures.length > 0;

  const root = useRef<HTMLDivElement>(null);
  const isRoomy = useSize(root).width >= ROOMY_WIDTH;
  const isOpen = useWorkspace((workspace) => workspace.showsInputs) ?? isRoomy;
  const aside = hasInputs && isOpen && <InputsPanel inputs={inputs} />;
  const toggle = hasInputs && (
    <IconButton
      icon={SlidersHorizontal}
      label="Constants and textures"
      pressed={isOpen}
      onClick={() => updateWorkspace({ showsInputs: !isOpen })}
    />
  );
  const Body = isTable ? VertexTable : Frames;
  return (
    <div ref={root} className="pane picture" data-roomy={isRoomy}>
      {inputs && <Strays inputs={inputs} />}
      <Body focus={focus} aside={aside}>
        {toggle}
      </Body>
    </div>
  );
}

/** Null if there is no overlay, or it lacks what it needs. */
function useProbe({ comparison: { base } }: Focus): Probe | null {
  const kind = useWorkspace((workspace) => workspace.pictureOverlay);
  const id = useWorkspace((workspace) => workspace.selection);
  const wholeLine = useWorkspace((workspace) => workspace.selectsLine);
  const origin = useWorkspace((workspace) => workspace.pinned?.origin);
  switch (kind) {
    case 'none':
      return null;
    case 'instructions':
    case 'activity':
      return { kind };
    case 'ran':
    case 'value':
      return id === null ? null : { kind, selection: { id, wholeLine } };
    case 'step':
      return { kind, base };
    case 'pinned':
      return origin ? { kind, origin } : null;
  }
}

interface FramesProps {
  readonly focus: Focus;
  readonly aside: ReactNode;
  readonly children: ReactNode;
}

function Frames({ focus, aside, children }: FramesProps): ReactNode {
  const launch = useWorkspace((workspace) => workspace.launch);
  const size = useWorkspace((workspace) => workspace.pictureSize);
  const output = useWorkspace((workspace) => workspace.pictureOutput);
  const isPinned = useWorkspace((workspace) => workspace.pinned?.origin !== undefined);
  const canPin = useSession((session) => !session.dump && !session.stale);
  const [budget, probe] = [useStepBudget(), useProbe(focus)];
  const { step, functionName } = focus;
  const drawn = usePicture({ step: step.index, function: functionName, launch, budget, size, output, probe });
  const remedies = launch !== null && (
    <button className="btn outlined" onClick={() => replaceLaunch(null, 'The inputs are made up again.')}>
      Make up inputs
    </button>
  );
  return (
    <Answered answer={drawn?.answer} remedies={remedies}>
      {(frame) => (
        <>
          {frame.fault && <FaultReport fault={frame.fault} />}
          <Drawing frame={frame} probe={drawn?.request.probe ?? null} aside={aside}>
            {children}
            {canPin && (
              <IconButton
                icon={Pin}
                label={isPinned ? 'Unpin the result' : 'Pin this result, to compare later ones with'}
                pressed={isPinned}
                onClick={() => (isPinned ? updateWorkspace({ pinned: null }) : void pinPicture(functionName))}
              />
            )}
          </Drawing>
          <Advice frame={frame} askedStep={drawn?.request.step} isProbing={probe !== null} />
        </>
      )}
    </Answered>
  );
}

interface AdviceProps {
  readonly frame: PictureFrame;
  readonly askedStep: number | undefined;
  readonly isProbing: boolean;
}

/** Says why the picture is not quite what was asked for. It floats, so that the picture stays where it is. */
function Advice({ frame, askedStep, isProbing }: AdviceProps): ReactNode {
  const overlay = useWorkspace((workspace) => workspace.pictureOverlay);
  const drawnStep = useSession((session) => session.steps.at(frame.step)?.name);
  const isDump = useSession((session) => session.dump !== null);
  const needs = {
    ran: 'Click a line of the source, a block or an instruction to see which pixels ran it.',
    value: 'Click a line of the source or an instruction to see its value in each pixel.',
    pinned: isDump ? 'A dump has no result to pin.' : 'Pin this result, then change the source or the options.',
  };
  const lines = [
    frame.step !== askedStep && `Machine IR cannot be run, so this is the picture after ${drawnStep}.`,
    !isProbing && overlay in needs && needs[overlay as keyof typeof needs],
    isProbing && !frame.probed && frame.subject,
  ].filter(Boolean);
  return (
    lines.length > 0 && (
      <p className="picture-advice" role="note">
        {lines.join(' ')}
      </p>
    )
  );
}
