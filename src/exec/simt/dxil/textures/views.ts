/** A texture that is ready for an access. */
import type { ResourceShape } from '../../../../compiler/targets/dxil/enumerations.ts';
import type { TextureKind } from '../../../launch/texture-arguments.ts';
import type { Texture } from '../../../texture/texture.ts';

export const KINDS_OF_SHAPES: Readonly<Partial<Record<ResourceShape, TextureKind>>> = {
  Texture1D: '1d',
  Texture2D: '2d',
  Texture3D: '3d',
  TextureCube: 'cube',
  Texture1DArray: '1darray',
  Texture2DArray: '2darray',
  TextureCubeArray: 'cubearray',
  Texture2DMS: '2dms',
  Texture2DMSArray: '2dmsarray',
};

export interface TextureView {
  readonly binding: string;
  /** Undefined for a null descriptor, which reads as zeros. */
  readonly texture: Texture | undefined;
  readonly isWritable: boolean;
  /** Whether a layer follows the other coordinates. */
  readonly hasLayers: boolean;
}
