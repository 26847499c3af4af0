/** What a shader runs in once it has been lowered to amdgcn IR: the same driver and stage as its assembly. */
import type { Module } from '../../compiler/ir/module.ts';
import { recordedInterface } from '../../compiler/ir/shader/driver-interface.ts';
import { IR_DESCRIPTORS } from '../driver/descriptor-layouts.ts';
import { Driver } from '../driver/driver.ts';
import { checkedInterface } from '../driver/interface.ts';
import type { Launch } from '../launch/launch.ts';
import type { Dispatch } from './dispatch.ts';

export function driverFor(module: Module, launch: Launch, { buffers, textures, spaces }: Dispatch): Driver | undefined {
  const lists = recordedInterface(module);
  const machine = { launch, buffers, textures, memory: spaces.global, layouts: IR_DESCRIPTORS };
  return lists && new Driver(checkedInterface(lists), machine);
}
